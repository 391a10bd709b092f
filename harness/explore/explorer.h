/* The explorer decides which schedules to try: those of the clean run's windows, and those that
 * each result calls for. It does no I/O. Its caller runs the jobs, in any order, and puts each
 * result into its job; the search is the same whatever that order was. */
#pragma once

#include "explore/frontier.h"
#include "scenario/scenario.h"

struct search_limits {
    fault_set faults;
    unsigned depth;
    bool prune;
    unsigned shard, shards; /* As in `--shard I/N`. With no shards, the search is whole. */
};

typedef struct explorer Explorer;

/* The scenario and the clean run's history must outlive it. */
struct explorer *explorer_new(const struct scenario *scenario, const struct history *clean,
                              struct search_limits limits);
void explorer_free(struct explorer *explorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explorer, explorer_free)

/* A job to run, which the explorer owns. NULL if none can start until others have ended. */
struct job *explorer_next(struct explorer *explorer);

/* Gives up the next job in the order of the search, or NULL if its result has not come yet. A
 * search that is cut short sets `skipping` to get the rest. A try that showed nothing and is made
 * again is not returned. */
struct job *explorer_take(struct explorer *explorer, bool skipping);

/* Explores onward from a trial that had seemed to fail, and passed after all. */
void explorer_extend(struct explorer *explorer, const struct trial_result *trial, const char *rank);

/* How many trials are known to remain. */
size_t explorer_remaining(const struct explorer *explorer);

/* Fills in the depth that was completed, what was offered and what was left out. */
void explorer_report(const struct explorer *explorer, struct scenario_result *result);
