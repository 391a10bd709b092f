/* The description of results. A JSON name is that of its member, unless a row says otherwise.
 * A new member needs a row, with a rule for merging where its neighbours have one. */
#include "model/result_json.h"

#include "model/record_text.h"

#include <string.h>

static bool always(const void *)
{
    return true;
}

static bool is_step(const void *event)
{
    return ((const struct history_event *)event)->kind == EVENT_STEP;
}

static const struct field event_fields[] = {
    {MEMBER(history_event, kind, FIELD_ENUM), NAMES(event_kind_names), .written = always},
    {MEMBER(history_event, at_us, FIELD_INT64)},
    {MEMBER(history_event, actor, FIELD_TEXT)},
    {MEMBER(history_event, replica, FIELD_UNSIGNED)},
    {MEMBER(history_event, step, FIELD_ENUM), NAMES(step_kind_names), .written = is_step},
    {MEMBER(history_event, label, FIELD_TEXT)},
    {MEMBER(history_event, n, FIELD_UNSIGNED)},
    {MEMBER(history_event, detail, FIELD_TEXT)},
    {MEMBER(history_event, jump_us, FIELD_INT64)},
    {MEMBER(history_event, peer, FIELD_OPTIONAL)},
    {MEMBER(history_event, outcome, FIELD_ENUM), NAMES(outcome_names)},
    {.name = "faults_before",
     FIELD_FAULTS,
     .offset = offsetof(struct history_event, faults[SIDE_BEFORE])},
    {.name = "faults_after",
     FIELD_FAULTS,
     .offset = offsetof(struct history_event, faults[SIDE_AFTER])},
    {MEMBER(history_event, witness, FIELD_OPTIONAL)},
    {MEMBER(history_event, again, FIELD_BOOL)},
    {0},
};

const struct field history_fields[] = {
    {MEMBER(history, events, FIELD_LIST), LIST_OF(history_event, event_fields), .streamed = true},
    {0},
};

static void *finding_create(void)
{
    return finding_new(NULL, 0, NULL, NULL);
}

static const struct field finding_fields[] = {
    {MEMBER(finding, check, FIELD_TEXT)},
    {MEMBER(finding, kind, FIELD_ENUM), NAMES(violation_kind_names), .required = true},
    {MEMBER(finding, message, FIELD_TEXT)},
    {MEMBER(finding, subject, FIELD_OPTIONAL)},
    {MEMBER(finding, witnesses, FIELD_LINES)},
    {0},
};

const struct field counts_fields[] = {
    {MEMBER(counts, check, FIELD_TEXT)},
    {MEMBER(counts, expected, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {MEMBER(counts, attempts, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {MEMBER(counts, effects, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {MEMBER(counts, duplicate_attempts, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {MEMBER(counts, duplicate_effects, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {MEMBER(counts, lost, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {MEMBER(counts, phantom, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {0},
};

static const struct field reading_fields[] = {
    {MEMBER(reading, check, FIELD_TEXT)},
    {MEMBER(reading, value, FIELD_OPTIONAL)},
    {0},
};

static const struct field case_fields[] = {
    {MEMBER(case_result, check, FIELD_TEXT)},
    {MEMBER(case_result, profile, FIELD_TEXT)},
    {MEMBER(case_result, name, FIELD_TEXT)},
    {MEMBER(case_result, required, FIELD_TEXT)},
    {MEMBER(case_result, observed, FIELD_TEXT)},
    {MEMBER(case_result, status, FIELD_ENUM), NAMES(case_status_names), .written = always},
    {MEMBER(case_result, faulted_trials, FIELD_UNSIGNED), .written = always},
    {0},
};

static const struct field log_fields[] = {
    {MEMBER(log, name, FIELD_TEXT)},
    {MEMBER(log, text, FIELD_TEXT)},
    {0},
};

static void *trial_create(void)
{
    return trial_result_new(NULL);
}

const struct field trial_fields[] = {
    {MEMBER(trial_result, schedule, FIELD_TEXT), .written = always},
    {MEMBER(trial_result, findings, FIELD_LIST),
     LIST_OF(finding, finding_fields, .create = finding_create)},
    {MEMBER(trial_result, reasons, FIELD_LINES)},
    {MEMBER(trial_result, notes, FIELD_LINES)},
    {MEMBER(trial_result, counts, FIELD_LIST), LIST_OF(counts, counts_fields)},
    {MEMBER(trial_result, readings, FIELD_LIST), LIST_OF(reading, reading_fields)},
    {MEMBER(trial_result, cases, FIELD_LIST), LIST_OF(case_result, case_fields)},
    {MEMBER(trial_result, logs, FIELD_LIST), LIST_OF(log, log_fields)},
    {MEMBER(trial_result, faults_struck, FIELD_UNSIGNED)},
    {MEMBER(trial_result, cost_an_answer, FIELD_BOOL)},
    {MEMBER(trial_result, oldest_pending_us, FIELD_INT64)},
    {MEMBER(trial_result, seconds, FIELD_DOUBLE)},
    {MEMBER(trial_result, baseline, FIELD_JSON)},
    {MEMBER(trial_result, history, FIELD_RECORD), POINTS_TO(history, history_fields),
     .inlined = true},
    {0},
};

#define A_TRIAL POINTS_TO(trial_result, trial_fields, .create = trial_create)

static const struct field summary_fields[] = {
    {MEMBER(trial_summary, schedule, FIELD_TEXT), .required = true},
    {MEMBER(trial_summary, verdict, FIELD_ENUM), NAMES(verdict_names), .required = true},
    {MEMBER(trial_summary, reached, FIELD_BOOL), .required = true},
    {MEMBER(trial_summary, duplicate_attempts, FIELD_INT64)},
    {MEMBER(trial_summary, duplicate_effects, FIELD_INT64)},
    {MEMBER(trial_summary, lost, FIELD_INT64)},
    {MEMBER(trial_summary, seconds, FIELD_DOUBLE)},
    {MEMBER(trial_summary, attempts, FIELD_INT64)},
    {MEMBER(trial_summary, oldest_pending_us, FIELD_INT64)},
    {MEMBER(trial_summary, problem, FIELD_OPTIONAL)},
    {MEMBER(trial_summary, story, FIELD_OPTIONAL)},
    {MEMBER(trial_summary, dropped, FIELD_BOOL)},
    {MEMBER(trial_summary, rank, FIELD_TEXT)},
    {0},
};

static json_t *shown_schedule(const void *owner)
{
    const struct trial_result *trial = ((const struct violation *)owner)->trial;
    return trial ? json_text(trial->schedule, strlen(trial->schedule)) : json_null();
}

/* Of two with one cause, the one with the simpler schedule stays, with all that it holds. */
static const struct field violation_fields[] = {
    {MEMBER(violation, finding, FIELD_RECORD),
     POINTS_TO(finding, finding_fields, .create = finding_create), .inlined = true},
    {"schedule", FIELD_DERIVED, .derive = shown_schedule, .required = true},
    {MEMBER(violation, reproduced, FIELD_BOOL), .required = true},
    {MEMBER(violation, trials, FIELD_UNSIGNED), .required = true},
    {MEMBER(violation, first_trial, FIELD_UNSIGNED), .required = true},
    {MEMBER(violation, shown_trial, FIELD_UNSIGNED)},
    {MEMBER(violation, replay, FIELD_TEXT), .required = true, .readable = true},
    {MEMBER(violation, trial, FIELD_RECORD), A_TRIAL, .required = true},
    {0},
};

static const struct field share_fields[] = {
    {MEMBER(share, plan, FIELD_TEXT), .merge = MERGE_FIRST, .required = true},
    {MEMBER(share, partial, FIELD_BOOL), .merge = MERGE_OWN, .required = true},
    {MEMBER(share, stopped, FIELD_BOOL), .merge = MERGE_MAX, .required = true},
    {MEMBER(share, explored, FIELD_BOOL), .merge = MERGE_MAX, .required = true},
    {MEMBER(share, left, FIELD_INT64), .merge = MERGE_SUM, .required = true},
    {MEMBER(share, repeats, FIELD_UNSIGNED), .merge = MERGE_SUM},
    {MEMBER(share, pruned, FIELD_UNSIGNED), .merge = MERGE_SUM},
    {MEMBER(share, reasons, FIELD_LINES), .merge = MERGE_UNION, .required = true},
    {MEMBER(share, notes, FIELD_LINES), .merge = MERGE_UNION},
    {MEMBER(share, offered, FIELD_LINES), .merge = MERGE_UNION, .required = true},
    {0},
};

static json_t *window_count(const void *scenario)
{
    return json_integer(((const struct scenario_result *)scenario)->windows->len);
}

static json_t *trial_count(const void *scenario)
{
    return json_integer(((const struct scenario_result *)scenario)->trials->len);
}

static bool is_partial(const void *scenario)
{
    return ((const struct scenario_result *)scenario)->share->partial;
}

static void *scenario_create(void)
{
    return scenario_result_new(NULL, NULL);
}

#define OF_SCENARIO(member, type, rule) MEMBER(scenario_result, member, type), .merge = (rule)
#define RENAMED(json_name, member, field_type)                                                     \
    .name = (json_name), .type = (field_type), .offset = offsetof(struct scenario_result, member), \
    .merge = MERGE_OWN
#define TEXT_OF_FORMAT_1 .required = true, .readable = true

const struct field scenario_result_fields[] = {
    {OF_SCENARIO(name, FIELD_TEXT, MERGE_FIRST), TEXT_OF_FORMAT_1},
    {OF_SCENARIO(file, FIELD_TEXT, MERGE_FIRST), TEXT_OF_FORMAT_1},
    {OF_SCENARIO(verdict, FIELD_ENUM, MERGE_OWN), NAMES(verdict_names), .required = true},
    {OF_SCENARIO(reasons, FIELD_LINES, MERGE_OWN), TEXT_OF_FORMAT_1},
    {OF_SCENARIO(notes, FIELD_LINES, MERGE_OWN), TEXT_OF_FORMAT_1},
    {OF_SCENARIO(expected_violation, FIELD_OPTIONAL, MERGE_FIRST), TEXT_OF_FORMAT_1},
    {"windows", FIELD_DERIVED, .derive = window_count, .required = true},
    {"trials", FIELD_DERIVED, .derive = trial_count, .required = true},
    {OF_SCENARIO(seconds, FIELD_DOUBLE, MERGE_MAX), .required = true},
    {OF_SCENARIO(depth_completed, FIELD_UNSIGNED, MERGE_MIN), .required = true},
    {OF_SCENARIO(oldest_pending_us, FIELD_INT64, MERGE_MAX), .required = true},
    {OF_SCENARIO(counts, FIELD_LIST, MERGE_UNION), LIST_OF(counts, counts_fields), .keyed = true,
     .required = true},
    {OF_SCENARIO(cases, FIELD_LIST, MERGE_OWN), LIST_OF(case_result, case_fields)},
    {OF_SCENARIO(violations, FIELD_LIST, MERGE_OWN), LIST_OF(violation, violation_fields),
     .required = true},
    {RENAMED("window_names", windows, FIELD_LINES), TEXT_OF_FORMAT_1},
    {OF_SCENARIO(unreached, FIELD_LINES, MERGE_OWN), TEXT_OF_FORMAT_1},
    {RENAMED("trial_summaries", trials, FIELD_LIST), LIST_OF(trial_summary, summary_fields),
     .streamed = true, .required = true},
    {OF_SCENARIO(clean, FIELD_RECORD, MERGE_OWN), A_TRIAL, .required = true},
    {OF_SCENARIO(share, FIELD_RECORD, MERGE_FIELDS), POINTS_TO(share, share_fields),
     .written = is_partial},
    {0},
};

static json_t *run_verdict(const void *run)
{
    return json_string(verdict_names[run_result_verdict(run)]);
}

static bool is_shard(const void *run)
{
    return ((const struct run_result *)run)->shards > 0;
}

const struct field run_result_fields[] = {
    {MEMBER(run_result, format, FIELD_UNSIGNED), .merge = MERGE_FIRST, .required = true},
    {"verdict", FIELD_DERIVED, .derive = run_verdict, .required = true},
    {MEMBER(run_result, shard, FIELD_UNSIGNED), .merge = MERGE_OWN, .written = is_shard},
    {MEMBER(run_result, shards, FIELD_UNSIGNED), .merge = MERGE_OWN},
    {MEMBER(run_result, scenarios, FIELD_LIST),
     LIST_OF(scenario_result, scenario_result_fields, .create = scenario_create),
     .merge = MERGE_OWN, .streamed = true, .required = true},
    {0},
};

json_t *trial_result_to_json(const struct trial_result *trial)
{
    return record_to_json(trial_fields, trial);
}

struct trial_result *trial_result_from_json(const json_t *json, GError **error)
{
    g_autoptr(TrialResult) trial = trial_result_new(NULL);
    if (!record_from_json(trial_fields, json, trial, error)) {
        g_prefix_error(error, "reading a trial's result: ");
        return NULL;
    }
    return g_steal_pointer(&trial);
}

json_t *trial_result_pack(const struct trial_result *trial)
{
    g_autoptr(History) empty = history_new();
    struct trial_result rest = *trial;
    rest.history = empty;
    g_autofree char *history = record_to_text(history_fields, trial->history);
    return json_pack("[os]", trial_result_to_json(&rest), history);
}

struct trial_result *trial_result_unpack(const json_t *packed, GError **error)
{
    g_autoptr(TrialResult) trial = trial_result_from_json(json_array_get(packed, 0), error);
    const char *history = json_string_value(json_array_get(packed, 1));
    return trial && record_from_text(history_fields, history, trial->history, error)
               ? g_steal_pointer(&trial)
               : NULL;
}
