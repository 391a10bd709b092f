/* The step is held until all else has got as far as it can, and each sleeper has woken once.
 * Whatever could overtake it, does. */
#include "trial/fault.h"

/* Long polls in a broker are not among the sleepers, and are often this short. */
#define SHORTEST_STALL_US SECOND_US

static void resume(struct trial *, void *subject)
{
    strike_release(subject, RELEASE_OPEN);
    strike_end(subject);
}

/* The sleepers that the last jump woke act first. */
static void resume_when_idle(struct trial *trial, void *subject)
{
    agenda_add(trial, WHEN_IDLE, 0, resume, subject);
}

static void wake_sleepers(struct trial *trial, void *subject)
{
    int64_t wake_us = services_last_wake_us(trial, ((struct strike *)subject)->replica);
    agenda_add(trial, WHEN_DUE, affordable_us(trial, MAX(wake_us, SHORTEST_STALL_US)),
               resume_when_idle, subject);
}

static void strike(struct trial *trial, struct strike *strike)
{
    strike->racing = true;
    agenda_add(trial, WHEN_IDLE, 0, wake_sleepers, strike);
}

const struct fault_type fault_stall = {
    .steps = {[SIDE_BEFORE] = ON_SENDS | ON(DELIVER) | ON(REPLY) | ON(POINT),
              [SIDE_AFTER] = ON_SENDS | ON(READ)},
    .strike = strike,
};
