/* The `outcome` check: what a trial left behind, against what the clean run left.
 *
 * A snapshot is a JSON object with a member for each table: an array of rows, each the text of a
 * JSON object. The calls to a sink are such a table too, and so are the publishes to a topic and
 * the rows of `effects`. A topic is null instead if what goes there is no effect.
 * A field is a column, or a leaf inside a JSON column. */
#pragma once

#include "scenario/scenario.h"

#define CALLS_TO "calls to "         /* Before a sink's name, as a table's. */
#define PUBLISHES_TO "publishes to " /* Before a topic's. */

/* Runs without faults, in one lane. */
struct rehearsals {
    json_t *seed;         /* Snapshots: before any service has started; */
    json_t *idle;         /* after a run with no workload; */
    json_t *clean;        /* after the clean run; */
    json_t *shifted;      /* after another, on another day and with other serial numbers; */
    json_t *twice;        /* after each message came twice. NULL unless outcome_suspects_log(). */
    json_t *writes;       /* history_writes() of the clean run. */
    json_t *sent;         /* The text of each message, and of the headers of each. */
    json_t *housekeeping; /* Its keys hold the labels of the steps that recur with no workload. */
};

/* Whether a table may be a log of deliveries, which only `twice` can confirm. */
bool outcome_suspects_log(json_t *snapshot);

/* Returns the rules for check_outcome(). The result is told what is left out, and is given a reason
 * if the comparison would prove nothing. */
json_t *outcome_learn(const struct check_spec *check, const struct rehearsals *runs,
                      struct trial_result *result);

struct outcomes {
    json_t *rules;
    json_t *clean, *found; /* Snapshots. */
    json_t *clean_writes;
    const struct history *history;
    const struct schedule *schedule;
};

void check_outcome(const struct check_spec *check, const struct outcomes *outcomes,
                   struct trial_result *result);

/* How many arrived commits wrote each table, and how many calls reached each sink, from the event
 * at `start` up to that at `end`. Brokers are under "publishes to PEER" and "writes to PEER". */
json_t *history_writes(const struct history *history, guint start, guint end);
