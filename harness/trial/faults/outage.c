/* The step's server is killed, or its sink goes away, and stays away for the scenario's `outage`.
 */
#include "trial/fault.h"

static bool applies(const struct trial *trial, const struct gate *gate)
{
    return rig_server(trial->rig, gate->peer) || rig_sink(trial->rig, gate->peer);
}

static void end(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    trial_record(trial, EVENT_WORKLOAD, NULL, "up", strike->peer);
    peer_bring_up(trial, strike->peer);
    strike_end(strike);
}

static void begin(struct trial *trial, void *subject)
{
    peer_take_down(trial, ((struct strike *)subject)->peer);
    agenda_add(trial, WHEN_DUE, affordable_us(trial, trial->scenario->outage_us), end, subject);
}

static void strike(struct trial *trial, struct strike *strike)
{
    strike->racing = true;
    agenda_add(trial, WHEN_DUE, 0, begin, strike);
}

const struct fault_type fault_outage = {
    .steps = {[SIDE_BEFORE] = ON_SENDS | ON(DELIVER), [SIDE_AFTER] = ON_SENDS},
    .applies = applies,
    .strike = strike,
};
