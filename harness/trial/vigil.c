/* Some libraries recover by counting polls, not by the time: they look for a dead worker's jobs on
 * one poll in a thousand. Long strides leave them too few polls, and would make the job look lost.
 * Following every timer is slow, so that is kept for a missing item that a server still stores. */
#include "trial/vigil.h"

#include "trial/hearing.h"

/* Parts of `recover_within`. */
enum { FIRST_LOOK = 8, NEXT_LOOK = 64, LONGEST_STRIDE = 10000 };

static bool is_stored(struct trial *trial, const char *text)
{
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->stores && server_is_up(server) && server->kind->stores(server, text))
            return true;
    return false;
}

static bool misses_what_is_stored(struct trial *trial)
{
    if (!is_stored(trial, ""))
        return false;
    g_autoptr(GPtrArray) deliveries = g_ptr_array_new();
    EACH (struct check_spec, check, trial->scenario->checks)
        if (check->kind == CHECK_DELIVERY)
            g_ptr_array_add(deliveries, check);
    g_autoptr(json_t) missed = json_object();
    g_autoptr(TrialResult) verdict = hearing_hold(trial, deliveries, false, missed);
    EACH (struct finding, finding, verdict->findings)
        if ((finding->kind == VIOLATION_LOST || finding->kind == VIOLATION_STUCK) &&
            finding->subject && is_stored(trial, finding->subject))
            return true;
    return false;
}

static void look(struct trial *trial, void *)
{
    bool needed = misses_what_is_stored(trial);
    trial->longest_stride_us = needed ? horizon_us(trial) / LONGEST_STRIDE : 0;
    if (needed)
        agenda_add(trial, WHEN_DUE, horizon_us(trial) / NEXT_LOOK, look, NULL);
}

void vigil_begin(struct trial *trial)
{
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->stores && !on_real_time(trial) && !agenda_has(trial, look))
            agenda_add(trial, WHEN_DUE, horizon_us(trial) / FIRST_LOOK, look, NULL);
}

void vigil_end(struct trial *trial)
{
    agenda_cancel(trial, look, NULL);
    trial->longest_stride_us = 0;
}
