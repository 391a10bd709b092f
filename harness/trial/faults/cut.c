/* The step's connection is reset. In the `away` variant the service cannot reconnect until the
 * workload has got as far as it can without it. */
#include "trial/fault.h"

#define AWAY_US SECOND_US

static void follow_bar(struct strike *strike)
{
    struct route *route = replica_route(strike->replica, strike->peer);
    if (route)
        route->refusing = g_ptr_array_find_with_equal_func(strike->replica->barred, strike->peer,
                                                           g_str_equal, NULL);
}

static void admit(struct trial *, void *subject)
{
    struct strike *strike = subject;
    g_ptr_array_remove(strike->replica->barred, (void *)strike->peer);
    follow_bar(strike);
    strike_end(strike);
}

static void admit_soon(struct trial *trial, void *subject)
{
    agenda_add(trial, WHEN_DUE, AWAY_US, admit, subject);
}

static void cut(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    if (strike->fault->variant == VARIANT_AWAY) {
        strike->racing = true;
        g_ptr_array_add(strike->replica->barred, (void *)strike->peer);
        follow_bar(strike);
        agenda_add(trial, WHEN_IDLE, 0, admit_soon, strike);
    } else {
        strike_end(strike);
    }
    strike_release(strike, RELEASE_CUT);
}

static void strike(struct trial *trial, struct strike *strike)
{
    agenda_add(trial, WHEN_DUE, 0, cut, strike);
}

const struct fault_type fault_cut = {
    .steps = {[SIDE_BEFORE] = ON_SENDS | ON(DELIVER) | ON(REPLY),
              [SIDE_AFTER] = ON_SENDS | ON(READ)},
    .strike = strike,
};
