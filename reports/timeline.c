/* Words each beat of a story. */
#include "reports/timeline.h"

#include "model/words.h"

#include <string.h>

enum { TEXT_MAX_CHARS = 72 };

/* Capitals make a fault stand out where there is no colour. */
static const char *const fault_verbs[FAULT_KIND_COUNT] = {
    [FAULT_KILL] = "KILLED",          [FAULT_TERM] = "TERMINATED",   [FAULT_CUT] = "CUT OFF",
    [FAULT_ERROR] = "REFUSED",        [FAULT_STALL] = "STALLED",     [FAULT_FREEZE] = "FROZEN",
    [FAULT_DUPLICATE] = "DUPLICATED", [FAULT_REORDER] = "REORDERED", [FAULT_OUTAGE] = "OUTAGE",
};

static const char *const outcome_marks[OUTCOME_COUNT] = {"", "(withheld)", "(injected)"};

static void add_words(GString *text, const char *gap, const char *words)
{
    g_autofree char *excerpt = text_excerpt(words, strlen(words), TEXT_MAX_CHARS);
    if (*excerpt)
        g_string_append_printf(text, "%s%s", text->len ? gap : "", excerpt);
}

char *event_words(const struct history_event *event)
{
    GString *text = g_string_new(NULL);
    add_words(text, "", event->kind == EVENT_STEP ? event->label : "");
    if (event->step == STEP_COMMIT || event->step == STEP_READ)
        g_string_replace(text, "+", ", ", 0);
    add_words(text, "  ", event->detail);
    if (event->witness && !strstr(text->str, event->witness))
        add_words(text, "  ", event->witness);
    return g_string_free(text, false);
}

char *event_actor(const struct history_event *event)
{
    return g_strdup_printf(event->replica ? "%s.%u" : "%s", event->actor, event->replica);
}

char *beat_pause(const struct beat *beat)
{
    if (!beat->event)
        return g_strdup_printf("%u more events", beat->left_out);
    if (beat->event->kind != EVENT_JUMP)
        return NULL;
    g_autofree char *duration = duration_text(beat->jump_us);
    return g_strconcat(duration, " passes", NULL);
}

const char *event_verb(const struct history_event *event)
{
    int fault = words_index(fault_kind_names, FAULT_KIND_COUNT, event->label);
    switch (event->kind) {
    case EVENT_STEP:
        return step_kind_names[event->step];
    case EVENT_FAULT:
        return fault >= 0 ? fault_verbs[fault] : event->label;
    case EVENT_START:
        return "restart";
    case EVENT_EXIT:
        return "exit";
    default:
        return event->label;
    }
}

static enum style style_of(const struct history_event *event)
{
    if (event->kind == EVENT_FAULT)
        return STYLE_BAD;
    if (event->again || event->kind == EVENT_EXIT)
        return STYLE_DOUBT;
    return event->witness ? STYLE_BOLD : STYLE_PLAIN;
}

static void add_event(struct grid *grid, const struct history_event *event)
{
    enum style style = style_of(event);
    g_autofree char *actor = event_actor(event);
    g_autofree char *words = event_words(event);
    g_autoptr(GString) text = g_string_new(words);
    add_words(text, "  ", outcome_marks[event->outcome]);
    add_words(text, "    ", event->again ? "<- again" : "");
    grid_cell(grid, style, "%s", actor);
    grid_cell(grid, style, "%s", event_verb(event));
    grid_cell(grid, style, "%s", text->str);
}

static void add_beat(struct grid *grid, const struct beat *beat)
{
    g_autofree char *pause = beat_pause(beat);
    if (pause)
        grid_cell(grid, STYLE_DIM, "... %s", pause);
    else
        add_event(grid, beat->event);
}

void page_story(struct page *page, const struct trial_result *trial)
{
    g_autoptr(GArray) beats = story_of(trial);
    g_auto(Grid) grid = grid_new(0);
    for (guint i = 0; i < beats->len; i++) {
        grid_row(&grid);
        add_beat(&grid, &g_array_index(beats, struct beat, i));
    }
    page_grid(page, &grid, 2);
}

void page_timeline(struct page *page, const struct trial_result *trial)
{
    g_autoptr(GArray) beats = story_in_full(trial);
    g_auto(Grid) grid = grid_new(1);
    for (guint i = 0; i < beats->len; i++) {
        const struct beat *beat = &g_array_index(beats, struct beat, i);
        grid_row(&grid);
        grid_cell(&grid, STYLE_DIM, "%.3fs", (double)beat->event->at_us / SECOND_US);
        add_beat(&grid, beat);
    }
    page_grid(page, &grid, 2);
}
