#include "check/outcome/outcome.h"

static void count(json_t *writes, const char *name)
{
    json_int_t before = json_integer_value(json_object_get(writes, name));
    json_object_set_new(writes, name, json_integer(before + 1));
}

static void count_step(json_t *writes, const struct history_event *step)
{
    if (step->step == STEP_COMMIT) {
        g_auto(GStrv) tables = g_strsplit(step->label, "+", -1);
        for (char **table = tables; *table; table++)
            count(writes, *table);
    } else if (step->step == STEP_CALL || step->step == STEP_PUBLISH || step->step == STEP_WRITE) {
        g_autofree char *name = g_strconcat(step->step == STEP_CALL      ? CALLS_TO
                                            : step->step == STEP_PUBLISH ? PUBLISHES_TO
                                                                         : "writes to ",
                                            step->peer, NULL);
        count(writes, name);
    }
}

json_t *history_writes(const struct history *history, guint start, guint end)
{
    json_t *writes = json_object();
    bool working = start > 0; /* What the services write as they start is not the workload's. */
    for (guint i = start; i < MIN(end, history->events->len); i++) {
        const struct history_event *event = history->events->pdata[i];
        working |= event->kind == EVENT_WORKLOAD;
        if (working && event->kind == EVENT_STEP && event->outcome == OUTCOME_ARRIVED)
            count_step(writes, event);
    }
    return writes;
}
