/* SIGKILL to the replica's whole tree. It restarts once the servers have dealt with its death. */
#include "trial/fault.h"

/* No service recovers from losing all its replicas for good. */
static bool has_survivor(const struct trial *trial, const struct replica *dead)
{
    EACH (struct replica, replica, trial->rig->replicas)
        if (replica->spec == dead->spec && replica->state != REPLICA_STOPPED)
            return true;
    return dead->spec->replicas == 1; /* Then a schedule has asked for just that. */
}

static void restart(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    if (strike->fault->variant != VARIANT_DEAD || !has_survivor(trial, strike->replica))
        replica_restart(trial, strike->replica);
    strike_end(strike);
}

static void bury(struct trial *trial, void *subject)
{
    replica_bury(trial, ((struct strike *)subject)->replica);
    agenda_add(trial, WHEN_DUE, 0, restart, subject);
}

static void strike(struct trial *trial, struct strike *strike)
{
    replica_kill(strike->replica);
    agenda_add(trial, WHEN_DUE, 0, bury, strike);
}

const struct fault_type fault_kill = {
    .steps = {[SIDE_BEFORE] = ON_SENDS | ON(DELIVER) | ON(REPLY) | ON(POINT),
              [SIDE_AFTER] = ON_SENDS | ON(DELIVER) | ON(REPLY)},
    .strike = strike,
};
