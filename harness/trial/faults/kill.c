/* SIGKILL to the replica's whole tree. It restarts once the servers have dealt with its death. */
#include "trial/fault.h"

static void restart(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    if (strike->fault->variant != VARIANT_DEAD)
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
