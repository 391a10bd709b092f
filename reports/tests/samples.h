/* Results to draw, all of a small shop whose relay mails each order. */
#pragma once

#include "reports/reports.h"

#include <criterion/criterion.h>

struct history_event *add_step(struct trial_result *trial, const char *actor, enum step_kind step,
                               const char *label, const char *detail);
void add_jump(struct trial_result *trial, int64_t jump_us);

/* The relay is killed after its call, and calls again. */
struct trial_result *sample_trial(void);

struct scenario_result *sample_pass(void);
struct scenario_result *sample_failure(void);
struct scenario_result *sample_inconclusive(void);

/* A failure with markup, control bytes and invalid UTF-8 wherever a user's text can stand. */
struct scenario_result *sample_unruly(void);

/* These take `actual`. */
void expect_text(char *actual, const char *expected);
void expect_part(char *actual, const char *part);
