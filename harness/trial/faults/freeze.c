/* All of the replica's traffic is held while leases and time-outs pass. Then it carries on as if
 * nothing had happened: a zombie worker, or a very late request. */
#include "trial/fault.h"

static void thaw(struct trial *, void *subject)
{
    struct strike *strike = subject;
    replica_thaw(strike->replica);
    strike_release(strike, RELEASE_OPEN);
    strike_end(strike);
}

static void strike(struct trial *trial, struct strike *strike)
{
    strike->racing = true;
    replica_freeze(strike->replica);
    agenda_add(trial, WHEN_DUE, affordable_us(trial, trial->scenario->max_delay_us), thaw, strike);
}

const struct fault_type fault_freeze = {
    .steps = {[SIDE_BEFORE] = ON_SENDS | ON(DELIVER) | ON(POINT), [SIDE_AFTER] = ON_SENDS},
    .strike = strike,
};
