/* The peer refuses the step: an aborted transaction, a broker's error, a 503, a failing point. */
#include "trial/fault.h"

static bool applies(const struct trial *, const struct gate *gate)
{
    return gate->step->refusable;
}

static void refuse(struct trial *, void *subject)
{
    strike_release(subject, RELEASE_REFUSE);
    strike_end(subject);
}

static void strike(struct trial *trial, struct strike *strike)
{
    agenda_add(trial, WHEN_DUE, 0, refuse, strike);
}

const struct fault_type fault_error = {
    .steps = {[SIDE_BEFORE] = ON_SENDS | ON(POINT), [SIDE_AFTER] = ON(READ)},
    .applies = applies,
    .strike = strike,
};
