/* Shorter schedules from longer ones. */
#include "explore/shrink.h"

struct schedule *schedule_of(const struct trial_result *trial)
{
    struct schedule *schedule = schedule_parse(trial->schedule, NULL);
    g_assert(schedule); /* The harness wrote that text. */
    return schedule;
}

struct schedule *schedule_struck(const struct trial_result *trial)
{
    struct schedule *schedule = schedule_of(trial);
    g_ptr_array_set_size(schedule->faults, (int)MIN(schedule->faults->len, trial->faults_struck));
    return schedule;
}

struct fault *schedule_last(const struct schedule *schedule)
{
    return schedule->faults->len ? schedule->faults->pdata[schedule->faults->len - 1] : NULL;
}

static struct schedule *schedule_without(const struct schedule *schedule, guint dropped)
{
    struct schedule *rest = schedule_new();
    EACH (const struct fault, fault, schedule->faults) {
        if (fault_index != dropped)
            schedule_append(rest, fault);
    }
    return rest;
}

void schedule_shrink(const struct schedule *schedule, shrink_test still_fails, void *context)
{
    if (schedule->faults->len < 2)
        return;
    for (guint dropped = 0; dropped < schedule->faults->len; dropped++) {
        g_autoptr(Schedule) candidate = schedule_without(schedule, dropped);
        if (still_fails(candidate, context)) {
            schedule_shrink(candidate, still_fails, context);
            return;
        }
    }
}
