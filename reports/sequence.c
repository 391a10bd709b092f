/* Gives each beat of a story its two ends, its words and its mark. */
#include "reports/sequence.h"

#include "reports/blame.h"
#include "reports/story.h"
#include "reports/timeline.h"

#include <string.h>

enum { WHOLE_MAX = 48, LINE_MAX_CHARS = 300 };

const char *const stroke_kind_names[STROKE_KIND_COUNT] = {
    "arrow", "note", "fault", "restart", "time", "gap", "finding",
};
const char *const mark_words[MARK_COUNT] = {
    "", "again", "offending step", "the fault strikes here", "missing from the failed trial",
};

static void lifeline_free(void *lifeline)
{
    g_free(((struct lifeline *)lifeline)->name);
    g_free(lifeline);
}

static void stroke_free(void *pointer)
{
    struct stroke *stroke = pointer;
    g_free(stroke->verb);
    g_free(stroke->text);
    g_free(stroke);
}

void sequence_free(struct sequence *sequence)
{
    g_ptr_array_unref(sequence->lifelines);
    g_ptr_array_unref(sequence->strokes);
    g_free(sequence);
}

/* A UUID would take most of an arrow. Its ends tell it from the others, even if they count up. */
static char *clean_line(const char *text)
{
    static GRegex *uuid;
    if (!uuid)
        uuid = g_regex_new("\\b([[:xdigit:]]{4})[[:xdigit:]]{4}(?:-[[:xdigit:]]{4}){3}-"
                           "[[:xdigit:]]{8}([[:xdigit:]]{4})\\b",
                           0, 0, NULL);
    g_autofree char *line = text_excerpt(text, strlen(text), LINE_MAX_CHARS);
    return g_regex_replace(uuid, line, -1, 0, "\\1…\\2", 0, NULL);
}

/* Lifelines stand in order of role, and within a role in order of appearance. */
static const struct lifeline *lifeline_named(struct sequence *sequence, const char *name,
                                             enum lifeline_role role)
{
    g_autofree char *shown = clean_line(name);
    int place = 0;
    EACH (const struct lifeline, known, sequence->lifelines) {
        if (g_str_equal(known->name, shown))
            return known;
        place += known->role <= role;
    }
    struct lifeline *lifeline = g_new(struct lifeline, 1);
    *lifeline = (struct lifeline){g_steal_pointer(&shown), role};
    g_ptr_array_insert(sequence->lifelines, place, lifeline);
    return lifeline;
}

static const struct lifeline *actor_of(struct sequence *sequence, const struct history_event *event)
{
    g_autofree char *name = event_actor(event);
    return lifeline_named(sequence, name,
                          event->kind == EVENT_WORKLOAD ? LIFELINE_CLIENT : LIFELINE_SERVICE);
}

/* A history does not say which replica got a request, but that one acts next. */
static const struct lifeline *receiver_of(struct sequence *sequence, const struct history *history,
                                          guint index, enum lifeline_role otherwise)
{
    const char *peer = ((struct history_event *)history->events->pdata[index])->peer;
    for (guint i = 1; otherwise != LIFELINE_SERVER && i < history->events->len; i++) {
        const struct history_event *next =
            history->events->pdata[(index + i) % history->events->len];
        if (g_str_equal(next->actor, peer))
            return actor_of(sequence, next);
    }
    return lifeline_named(sequence, peer, otherwise);
}

/* Nor does it say whom a reply answers: the client, or a service that called. */
static const struct lifeline *asker_of(struct sequence *sequence, const struct history *history,
                                       guint index)
{
    const struct history_event *reply = history->events->pdata[index];
    while (index-- > 0) {
        const struct history_event *event = history->events->pdata[index];
        if (event->kind == EVENT_WORKLOAD && g_str_equal(event->detail, reply->label))
            break;
        if (event->kind == EVENT_STEP && event->step == STEP_CALL &&
            g_strcmp0(event->peer, reply->actor) == 0 && strstr(reply->label, " /"))
            return actor_of(sequence, event);
    }
    return lifeline_named(sequence, "client", LIFELINE_CLIENT);
}

static const struct lifeline *peer_of(struct sequence *sequence, const struct history *history,
                                      const struct history_event *event)
{
    guint index = 0;
    g_ptr_array_find(history->events, event, &index);
    if (event->kind == EVENT_WORKLOAD) {
        bool to_server = g_str_equal(event->label, "publish") || g_str_equal(event->label, "sql");
        return receiver_of(sequence, history, index,
                           to_server ? LIFELINE_SERVER : LIFELINE_SERVICE);
    }
    if (event->step == STEP_REPLY)
        return asker_of(sequence, history, index);
    return receiver_of(sequence, history, index,
                       event->step == STEP_CALL ? LIFELINE_SINK : LIFELINE_SERVER);
}

static struct stroke *add_stroke(struct sequence *sequence, enum stroke_kind kind, const char *verb,
                                 const char *text)
{
    struct stroke *stroke = g_new(struct stroke, 1);
    *stroke = (struct stroke){.kind = kind, .verb = clean_line(verb), .text = clean_line(text)};
    g_ptr_array_add(sequence->strokes, stroke);
    return stroke;
}

static struct stroke *add_event(struct sequence *sequence, const struct history *history,
                                const struct history_event *event)
{
    enum stroke_kind kind = event->kind == EVENT_FAULT   ? STROKE_FAULT
                            : event->kind == EVENT_START ? STROKE_RESTART
                            : event->peer                ? STROKE_ARROW
                                                         : STROKE_NOTE;
    g_autofree char *text = event_words(event);
    struct stroke *stroke = add_stroke(sequence, kind, event_verb(event), text);
    const struct lifeline *actor = actor_of(sequence, event);
    const struct lifeline *peer = kind == STROKE_ARROW ? peer_of(sequence, history, event) : actor;
    bool inbound = event->kind == EVENT_STEP && event->step == STEP_DELIVER;
    stroke->from = inbound ? peer : actor;
    stroke->to = inbound ? actor : peer;
    stroke->kind = kind == STROKE_ARROW && peer == actor ? STROKE_NOTE : kind;
    stroke->outcome = event->outcome;
    stroke->mark = event->again ? MARK_AGAIN : MARK_NONE;
    return stroke;
}

/* `focal` steps are told however long the history is. `marked` gets `mark`, and the steps in
 * the set `missing` get MARK_MISSING. */
struct emphasis {
    GPtrArray *focal;
    const struct history_event *marked;
    enum mark mark;
    GHashTable *missing;
};

static struct sequence *lay_out(const struct history *history, struct emphasis emphasis)
{
    struct sequence *sequence = g_new(struct sequence, 1);
    sequence->lifelines = g_ptr_array_new_with_free_func(lifeline_free);
    sequence->strokes = g_ptr_array_new_with_free_func(stroke_free);
    lifeline_named(sequence, "client", LIFELINE_CLIENT);
    g_autoptr(GArray) beats = story_around(history, emphasis.focal, WHOLE_MAX);
    for (guint i = 0; i < beats->len; i++) {
        const struct beat *beat = &g_array_index(beats, struct beat, i);
        g_autofree char *pause = beat_pause(beat);
        struct stroke *stroke =
            pause ? add_stroke(sequence, beat->event ? STROKE_TIME : STROKE_GAP, "", pause)
                  : add_event(sequence, history, beat->event);
        if (!pause && beat->event == emphasis.marked)
            stroke->mark = emphasis.mark;
        else if (emphasis.missing && g_hash_table_contains(emphasis.missing, beat->event))
            stroke->mark = MARK_MISSING;
    }
    return sequence;
}

struct sequence *sequence_of(const struct history *history, const char *schedule)
{
    g_autoptr(GPtrArray) struck = story_struck_steps(history, schedule);
    return lay_out(history, (struct emphasis){.focal = struck});
}

struct sequence *sequence_of_violation(const struct violation *violation,
                                       const struct trial_result *clean)
{
    const struct trial_result *trial = violation->trial;
    const struct history_event *offending = offending_step(violation, clean);
    g_autoptr(GPtrArray) focal = story_struck_steps(trial->history, trial->schedule);
    g_ptr_array_add(focal, (void *)offending);
    struct sequence *sequence =
        lay_out(trial->history, (struct emphasis){focal, offending, MARK_OFFENDING, NULL});
    add_stroke(sequence, STROKE_FINDING, violation->finding->check, violation->finding->message);
    return sequence;
}

struct sequence *sequence_beside(const struct trial_result *clean,
                                 const struct violation *violation)
{
    /* Later faults strike in the recovery from the first, which the clean run does not have. */
    const char *schedule = violation->trial->schedule;
    g_autofree char *first = g_strndup(schedule, strcspn(schedule, ","));
    g_autoptr(GPtrArray) focal = story_struck_steps(clean->history, first);
    g_autoptr(GHashTable) missing = steps_beyond(clean->history, violation->trial->history);
    return lay_out(clean->history, (struct emphasis){focal, focal->len ? focal->pdata[0] : NULL,
                                                     MARK_WINDOW, missing});
}
