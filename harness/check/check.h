/* Checks turn rows and answers into findings, which they add to a trial's result. No I/O.
 *
 * Rows are a JSON array of arrays of values as PostgreSQL prints them: strings, or null. */
#pragma once

#include "scenario/scenario.h"

/* What was left over when the checks ran. Still owed, parked and lost are different results. */
struct leftovers {
    const json_t *pending; /* Rows; empty if the scenario has no such query. Likewise `parked`. */
    const json_t *parked;
    size_t parked_when_clean;
    size_t backlog;     /* Subscribed messages that are undelivered or unacknowledged. */
    int64_t horizon_us; /* How long recovery was given. */
};

struct delivery_rows {
    const json_t *expected, *attempts, *effects; /* Rows of (id), or (id, aggregate) if ordered. */
    bool duplicates_only; /* A client gave up, and `expected` cannot know what that left. */
    bool clean_run;       /* Then an empty `expected` is a reason: it would prove nothing. */
};

/* One try of a workload request. */
struct answer {
    const struct request_spec *request;
    int status;               /* What the service answered, heard or not. 0: nothing. */
    const json_t *response;   /* The body, parsed; a JSON string if it is not JSON; or NULL. */
    const GPtrArray *headers; /* char: a name, then its value; or NULL. */
    bool withheld;            /* The client never heard it. */
    bool final;               /* The client heard it and did not retry. */
    bool unanswered;          /* The last try of a client that was still retrying at the horizon. */
    bool after_abandon;       /* An earlier request was given up, so `expect` may no longer hold. */
};

/* These two return false if the rows have the wrong shape, which is the scenario's mistake. */
bool check_is(const struct check_spec *check, const json_t *rows, struct trial_result *result,
              GError **error);
bool check_delivery(const struct check_spec *check, const struct delivery_rows *rows,
                    const struct leftovers *leftovers, struct trial_result *result, GError **error);

void check_none(const struct check_spec *check, const json_t *rows, struct trial_result *result);

/* Compares as multisets. */
void check_same_as_clean(const struct check_spec *check, const json_t *rows,
                         const json_t *clean_rows, struct trial_result *result);

/* `answers` is a GPtrArray of struct answer, in order. */
void check_progress(const GPtrArray *answers, const struct leftovers *leftovers,
                    struct trial_result *result);
void check_receipts(const GPtrArray *answers, struct trial_result *result);
