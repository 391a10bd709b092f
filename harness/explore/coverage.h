/* Coverage is the account of which windows were really faulted. A pass rests on it. */
#pragma once

#include "model/result.h"

struct coverage;

/* `offers` are the clean run's, struct offer in the order of its history. */
struct coverage *coverage_new(const GPtrArray *offers);
void coverage_free(struct coverage *coverage);

/* Notes the last try of a schedule. */
void coverage_record(struct coverage *coverage, const struct schedule *schedule, bool reached);

/* Fills in the windows and the unreached schedules, and adds a reason for each gap. */
void coverage_report(const struct coverage *coverage, struct scenario_result *result);
