/* The frontier holds the schedules that are still to be judged. It hands them out early, to keep
 * many lanes busy, but gives them back strictly by rank. So whoever adds schedules on seeing a
 * result makes the same search on any number of lanes, in whatever order they finish. */
#pragma once

#include "model/result.h"

typedef struct job {
    char *schedule;
    char *rank; /* See rank.h. */
    unsigned retries;
    struct trial_result *result; /* Whoever ran the job puts it here; the job owns it. */
} Job;

void job_free(struct job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

struct frontier;

struct frontier *frontier_new(void);
void frontier_free(struct frontier *frontier);

/* Both take `rank`. */
void frontier_add(struct frontier *frontier, const char *schedule, char *rank, unsigned retries);

/* Adds `prefix` followed by each of `faults`, a GArray of GQuark. The schedules are spelt out only
 * when they are handed out: a deep search offers millions, and runs few of them. */
void frontier_add_batch(struct frontier *frontier, const char *prefix, const GArray *faults,
                        char *rank);

/* A job to run, which the frontier still owns. NULL if none can start until others have ended. */
struct job *frontier_next(struct frontier *frontier);

/* Gives up the first job if it has its result. With `skipping`, the first that has one. */
struct job *frontier_take(struct frontier *frontier, bool skipping);

/* How many jobs have not been taken, and the least depth among them (0 if there is none). */
size_t frontier_size(const struct frontier *frontier);
unsigned frontier_depth(const struct frontier *frontier);
