/* Some libraries recover by counting polls, not by the time: they look for a dead worker's jobs on
 * one poll in a thousand. Long strides leave them too few polls, and would make the job look lost.
 * Following every timer is slow, so that is kept for a missing item that a server still stores. */
#include "trial/vigil.h"

#include "check/rows.h"
#include "trial/hearing.h"

/* Parts of `recover_within`. */
enum { IDLE_LOOK = 8, WATCHFUL_LOOK = 64, LONGEST_STRIDE = 10000 };
enum { MOST_IDS_SOUGHT = 100 };

static bool is_stored(struct trial *trial, const char *text)
{
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->stores && server_is_up(server) && server->kind->stores(server, text))
            return true;
    return false;
}

static bool misses_what_is_stored(struct trial *trial)
{
    if (trial->error || !is_stored(trial, ""))
        return false;
    g_autoptr(GPtrArray) deliveries = g_ptr_array_new();
    EACH (struct check_spec, check, trial->scenario->checks)
        if (check->kind == CHECK_DELIVERY)
            g_ptr_array_add(deliveries, check);
    g_autoptr(json_t) missed = json_object();
    g_autoptr(TrialResult) verdict = hearing_hold(trial, deliveries, false, missed);
    g_clear_error(&trial->error); /* It is early. An error that lasts is met at the verdict. */
    if (verdict->findings->len == 0)
        return false;
    const char *check;
    json_t *rows;
    json_object_foreach (missed, check, rows)
        for (size_t i = 0; i < MIN(json_array_size(rows), MOST_IDS_SOUGHT); i++) {
            const char *id = row_value(json_array_get(rows, i), 0);
            if (id && is_stored(trial, id))
                return true;
        }
    return false;
}

static void look(struct trial *trial, void *)
{
    bool needed = misses_what_is_stored(trial);
    trial->longest_stride_us = needed ? horizon_us(trial) / LONGEST_STRIDE : 0;
    agenda_add(trial, WHEN_DUE,
               MAX(horizon_us(trial) / (needed ? WATCHFUL_LOOK : IDLE_LOOK), MILLISECOND_US), look,
               NULL);
}

void vigil_begin(struct trial *trial)
{
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->stores && !on_real_time(trial) && !agenda_has(trial, look))
            agenda_add(trial, WHEN_DUE, horizon_us(trial) / IDLE_LOOK, look, NULL);
}

void vigil_end(struct trial *trial)
{
    agenda_cancel(trial, look, NULL);
    trial->longest_stride_us = 0;
}
