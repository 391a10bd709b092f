/* Taking schedules apart: to the faults that struck, and to those that a failure needs. */
#pragma once

#include "model/result.h"

/* The schedule that a trial was given, and the part of it that struck. */
struct schedule *schedule_of(const struct trial_result *trial);
struct schedule *schedule_struck(const struct trial_result *trial);

/* NULL for the empty schedule. */
struct fault *schedule_last(const struct schedule *schedule);

/* Drops one fault at a time, down to one, for as long as `still_fails` agrees. The last candidate
 * that it agreed to is the shortest. */
typedef bool (*shrink_test)(const struct schedule *candidate, void *context);
void schedule_shrink(const struct schedule *schedule, shrink_test still_fails, void *context);
