/* The pruning rules. Each names a fault whose twin at the window before is never itself pruned. */
#include "explore/equivalence.h"

static const struct traits {
    bool request;      /* The service sends it, and then waits to hear that it was applied. */
    bool traceless;    /* Nothing has changed at the peer while it is held. */
    fault_set one_way; /* These do the same on either side of it. */
} traits[STEP_KIND_COUNT] = {
    /* Not traceless: its transaction has drawn on sequences, which no rollback returns. */
    [STEP_COMMIT] = {.request = true},
    [STEP_PUBLISH] = {.request = true, .traceless = true},
    [STEP_ACK] = {.request = true, .traceless = true},
    [STEP_CALL] = {.request = true, .traceless = true},
    [STEP_WRITE] = {.request = true, .traceless = true},
    [STEP_READ] = {.one_way = FAULT_BIT(FAULT_KILL) | FAULT_BIT(FAULT_CUT)},
    [STEP_POINT] = {.one_way = FAULT_BIT(FAULT_KILL)},
};

static bool follows_directly(const struct history_event *previous, const struct history_event *step)
{
    return previous && g_str_equal(previous->actor, step->actor) &&
           previous->replica == step->replica && previous->outcome == OUTCOME_ARRIVED &&
           traits[previous->step].request && traits[step->step].traceless;
}

fault_set equivalent_faults(const struct history_event *previous, const struct history_event *step,
                            enum side side)
{
    if (side == SIDE_AFTER)
        return traits[step->step].one_way & step->faults[SIDE_BEFORE];
    if (follows_directly(previous, step))
        return FAULT_BIT(FAULT_KILL) & previous->faults[SIDE_AFTER];
    return 0;
}
