/* A history owns its events, and each event its strings. */
#include "model/history.h"

const char *const event_kind_names[EVENT_KIND_COUNT] = {
    "step", "fault", "start", "exit", "workload", "jump",
};
const char *const outcome_names[OUTCOME_COUNT] = {"arrived", "withheld", "injected"};

static void event_free(void *pointer)
{
    struct history_event *event = pointer;
    g_free(event->actor);
    g_free(event->label);
    g_free(event->detail);
    g_free(event->peer);
    g_free(event->witness);
    g_free(event);
}

struct history *history_new(void)
{
    struct history *history = g_new0(struct history, 1);
    history->events = g_ptr_array_new_with_free_func(event_free);
    return history;
}

void history_free(struct history *history)
{
    if (!history)
        return;
    g_ptr_array_unref(history->events);
    g_free(history);
}

struct history_event *history_add(struct history *history, enum event_kind kind, int64_t at_us,
                                  const char *actor, const char *label, const char *detail)
{
    struct history_event *event = g_new0(struct history_event, 1);
    event->kind = kind;
    event->at_us = at_us;
    event->actor = g_strdup(actor);
    event->label = g_strdup(label ? label : "");
    event->detail = g_strdup(detail ? detail : "");
    g_ptr_array_add(history->events, event);
    return event;
}

struct window event_window(const struct history_event *step, enum side side)
{
    return (struct window){
        .service = step->actor,
        .side = side,
        .step = step->step,
        .label = step->label,
        .n = step->n,
    };
}

bool event_is_like(const struct history_event *event, const struct window *window)
{
    return event->kind == EVENT_STEP && event->step == window->step &&
           g_str_equal(event->actor, window->service) && g_str_equal(event->label, window->label) &&
           (window->replica == 0 || window->replica == event->replica);
}

bool event_is_minor(const struct history_event *event)
{
    return event->kind == EVENT_STEP && (event->step == STEP_READ || event->step == STEP_POINT);
}
