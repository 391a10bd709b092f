/* An offer is a fault that could strike at one of a history's windows. A faulted history offers
 * only what follows its last fault. docs/exploration.md argues for the bound and the pruning. */
#pragma once

#include "scenario/scenario.h"

struct offer {
    struct fault fault;  /* Borrows the history's strings. */
    unsigned occurrence; /* How many steps like its own came earlier, since the last fault. */
    unsigned turn;       /* How many offers of that occurrence, kind and variant came earlier. */
};

struct offer_rules {
    const struct scenario *scenario;
    fault_set faults;
    const struct history *clean; /* If set, steps that repeat far more than in it are bounded. */
    bool prune;
};

/* What the rules left out. */
struct omissions {
    unsigned repeats; /* Steps. */
    unsigned pruned;  /* Faults. */
};

/* Returns struct offer, in the order of the history, and adds to `omissions`. */
GPtrArray *offers_list(const struct history *history, const struct offer_rules *rules,
                       struct omissions *omissions);

/* Puts first those that most often find a bug. */
void offers_sort(GPtrArray *offers);

/* `relay publish plans`: what all occurrences of a step have in common. */
char *step_family(const struct window *window);
