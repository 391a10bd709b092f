/* A story is the part of a trial's history that explains what went wrong: it starts with the
 * workload, leaves out reads and points that no fault touched, and when it is long keeps only what
 * surrounds the faults and the steps that carried the offending id. */
#pragma once

#include "model/result.h"

/* One line of a story: an event, time passing, or a count of lines left out. */
struct beat {
    const struct history_event *event; /* NULL for lines left out. */
    int64_t jump_us;                   /* Of all the jumps that nothing told lies between. */
    unsigned left_out;
    bool focal;
};

/* These give a GArray of struct beat, which borrows from the trial. */
GArray *story_of(const struct trial_result *trial);
GArray *story_in_full(const struct trial_result *trial);

/* The story with `steps` in focus. One of up to `whole_max` beats is told whole. */
GArray *story_around(const struct history *history, GPtrArray *steps, unsigned whole_max);

/* For each fault of the schedule, the step at its window, or NULL. */
GPtrArray *story_struck_steps(const struct history *history, const char *schedule_name);
