/* What the explorer's tests share: a scenario, and histories written as text. */
#pragma once

#include "scenario/scenario.h"

#include <criterion/criterion.h>

#define KILL FAULT_BIT(FAULT_KILL)
#define CUT FAULT_BIT(FAULT_CUT)
#define REFUSE FAULT_BIT(FAULT_ERROR)

/* Has the services `api` and `relay`, and `pair` with two replicas. */
extern struct scenario scenario;

void fixture_open(void);
void fixture_close(void);

/* Adds events such as "api commit orders; fault; api reply save". Each step allows `faults` on both
 * sides. A reply goes to the client, a call to the service of its label, the rest to a server. */
void history_write(struct history *history, const char *events, fault_set faults);

/* A trial whose faults all struck, and in which the check `mail` found `kind`. */
struct trial_result *failed_trial(const char *schedule, enum violation_kind kind);

/* Expects exactly these strings, one a line. */
void expect_lines(const GPtrArray *found, const char *lines);
