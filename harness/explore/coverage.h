/* Coverage is the account of which windows were really faulted. A pass rests on it. */
#pragma once

#include "model/result.h"

/* Fills in the windows and the unreached schedules, from the trials and from what the clean run
 * offered. Adds a reason for each gap that no other shard could close. */
void coverage_report(struct scenario_result *result);
