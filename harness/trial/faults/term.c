/* SIGTERM while the step is held, so that the shutdown begins in the middle of it. SIGKILL follows
 * after the grace period. */
#include "trial/fault.h"

static bool still_terminating(const struct strike *strike)
{
    return strike->replica->state == REPLICA_TERMINATING &&
           strike->replica->party.pid == strike->pid;
}

static void force(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    if (still_terminating(strike)) {
        trial_record(trial, EVENT_EXIT, strike->replica, "",
                     "outlived its grace period, and was killed");
        replica_kill(strike->replica);
        replica_bury(trial, strike->replica);
        agenda_add(trial, WHEN_DUE, 0, replica_restart, strike->replica);
    }
    strike_end(strike);
}

/* Whoever exits in time ends the fault there. */
static void watch_exit(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    if (strike->over)
        return;
    if (still_terminating(strike)) {
        agenda_add(trial, WHEN_ROUGHLY,
                   affordable_us(trial, strike->replica->spec->grace_us) / 16 + 1, watch_exit,
                   strike);
        return;
    }
    agenda_cancel(trial, force, strike);
    strike_end(strike);
}

static void resume(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    replica_thaw(strike->replica);
    strike_release(strike, RELEASE_OPEN);
    int64_t grace_us = strike->replica->spec->grace_us;
    agenda_add(trial, WHEN_DUE, affordable_us(trial, grace_us), force, strike);
    agenda_add(trial, WHEN_DUE, 0, watch_exit, strike);
}

static void send_signal(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    if (strike->replica->state == REPLICA_RUNNING)
        strike->replica->state = REPLICA_TERMINATING;
    tree_signal(&trial->lane->tree, &strike->replica->party, SIGTERM);
    agenda_add(trial, WHEN_DUE, 0, resume, strike);
}

/* The signal waits until the service has gone as far as it can, or it would race with the work on a
 * message that has just been delivered. */
static void strike(struct trial *trial, struct strike *strike)
{
    replica_freeze(strike->replica);
    agenda_add(trial, WHEN_DUE, 0, send_signal, strike);
}

const struct fault_type fault_term = {
    .steps = {[SIDE_BEFORE] = ON_SENDS | ON(DELIVER) | ON(REPLY) | ON(POINT),
              [SIDE_AFTER] = ON_SENDS | ON(DELIVER)},
    .strike = strike,
};
