/* Chooses the events that a story tells. */
#include "reports/story.h"

enum {
    WHOLE_STORY_MAX = 24, /* Beats. A story up to this long is told whole. */
    CONTEXT = 3,          /* Beats kept on each side of a focal one. */
    WITNESSES_AT_EACH_END = 5,
};

static const struct history_event *step_at(const struct history *history,
                                           const struct window *window)
{
    unsigned seen = 0;
    EACH (struct history_event, event, history->events)
        if (event_is_like(event, window) && (window->replica ? ++seen : event->n) == window->n)
            return event;
    return NULL;
}

GPtrArray *story_struck_steps(const struct history *history, const char *schedule_name)
{
    GPtrArray *steps = g_ptr_array_new();
    g_autoptr(Schedule) schedule = schedule_parse(schedule_name, NULL);
    if (schedule)
        EACH (struct fault, fault, schedule->faults)
            g_ptr_array_add(steps, (void *)step_at(history, &fault->window));
    return steps;
}

static void add_beat(GArray *beats, const struct history_event *event, bool focal)
{
    struct beat *last = beats->len ? &g_array_index(beats, struct beat, beats->len - 1) : NULL;
    struct beat beat = {.event = event, .jump_us = event->jump_us, .focal = focal};
    if (last && last->event->kind == EVENT_JUMP && event->kind == EVENT_JUMP)
        last->jump_us += event->jump_us;
    else
        g_array_append_val(beats, beat);
}

/* A fault during start-up comes before the workload, and so the story starts earlier. */
static guint first_told(const struct history *history, GPtrArray *faulted)
{
    EACH (struct history_event, event, history->events)
        if (event->kind == EVENT_WORKLOAD || event->kind == EVENT_FAULT ||
            g_ptr_array_find(faulted, event, NULL))
            return event_index;
    return 0;
}

static GArray *notable_beats(const struct history *history, GPtrArray *faulted)
{
    GArray *beats = g_array_new(false, false, sizeof(struct beat));
    guint first = first_told(history, faulted);
    EACH (struct history_event, event, history->events) {
        bool focal = event->kind == EVENT_FAULT || g_ptr_array_find(faulted, event, NULL);
        if (event_index >= first && (focal || !event_is_minor(event)))
            add_beat(beats, event, focal);
    }
    return beats;
}

/* A retry loop can carry the id a thousand times; its first and last rounds say it all. */
static void focus_on_witnesses(GArray *beats)
{
    g_autoptr(GPtrArray) carriers = g_ptr_array_new();
    for (guint i = 0; i < beats->len; i++)
        if (g_array_index(beats, struct beat, i).event->witness)
            g_ptr_array_add(carriers, &g_array_index(beats, struct beat, i));
    EACH (struct beat, beat, carriers)
        if (beat_index < WITNESSES_AT_EACH_END ||
            beat_index + WITNESSES_AT_EACH_END >= carriers->len)
            beat->focal = true;
}

/* The two ends always count as focal. */
static bool is_near_focus(const GArray *beats, guint index)
{
    if (index < CONTEXT || index + CONTEXT >= beats->len)
        return true;
    for (guint i = index - CONTEXT; i <= index + CONTEXT; i++)
        if (g_array_index(beats, struct beat, i).focal)
            return true;
    return false;
}

GArray *story_around(const struct history *history, GPtrArray *steps, unsigned whole_max)
{
    g_autoptr(GArray) beats = notable_beats(history, steps);
    if (beats->len <= whole_max)
        return g_steal_pointer(&beats);

    focus_on_witnesses(beats);
    GArray *story = g_array_new(false, false, sizeof(struct beat));
    for (guint i = 0; i < beats->len;) {
        struct beat gap = {0};
        while (!is_near_focus(beats, i + gap.left_out))
            gap.left_out++;
        /* Saying that one line is left out would take as much room as the line. */
        g_array_append_vals(story, gap.left_out > 1 ? &gap : &g_array_index(beats, struct beat, i),
                            1);
        i += MAX(gap.left_out, 1);
    }
    return story;
}

GArray *story_of(const struct trial_result *trial)
{
    g_autoptr(GPtrArray) struck = story_struck_steps(trial->history, trial->schedule);
    return story_around(trial->history, struck, WHOLE_STORY_MAX);
}

GArray *story_in_full(const struct trial_result *trial)
{
    GArray *beats = g_array_new(false, false, sizeof(struct beat));
    EACH (struct history_event, event, trial->history->events)
        add_beat(beats, event, false);
    return beats;
}
