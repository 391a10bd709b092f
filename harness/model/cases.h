/* The table of an `idempotent` check: what each case of the contract requires, and what was seen.
 */
#pragma once

#include "model/common.h"

/* Merging takes the maximum. */
enum case_status {
    CASE_NOT_TRIED,
    CASE_PASS,
    CASE_WARN, /* It keeps what the profile requires, but not what it recommends. */
    CASE_INCONCLUSIVE,
    CASE_FAIL,
    CASE_STATUS_COUNT,
};

extern const char *const case_status_names[CASE_STATUS_COUNT];

struct case_result {
    char *check;
    char *profile;
    char *name;
    char *required;
    char *observed;
    enum case_status status;
    unsigned faulted_trials; /* How many trials tried it with a fault. */
};

GPtrArray *cases_new(void);

/* Copies the row into the table. Of two rows for one case, the worse stays. */
void cases_add(GPtrArray *cases, const struct case_result *row);
void cases_merge(GPtrArray *cases, const GPtrArray *more);
