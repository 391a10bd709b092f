/* The JSON names of a trial's parts. Each is the name of its member, unless a row says otherwise.
 */
#include "model/result_json.h"

#include "model/record.h"

#define MEMBER(owner, member, field_type)                                                          \
    .name = #member, .type = (field_type), .offset = offsetof(struct owner, member)
#define NAMES(table) .names = (table), .name_count = G_N_ELEMENTS(table)
#define LIST_OF(owner, table, ...)                                                                 \
    .record = (&(const struct record){.fields = (table), .size = sizeof(struct owner), __VA_ARGS__})

static bool always(const void *owner)
{
    (void)owner;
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
    {.name = "faults_before", FIELD_FAULTS, offsetof(struct history_event, faults[SIDE_BEFORE])},
    {.name = "faults_after", FIELD_FAULTS, offsetof(struct history_event, faults[SIDE_AFTER])},
    {MEMBER(history_event, witness, FIELD_OPTIONAL)},
    {MEMBER(history_event, again, FIELD_BOOL)},
    {0},
};

static const struct field history_fields[] = {
    {MEMBER(history, events, FIELD_LIST), LIST_OF(history_event, event_fields)},
    {0},
};

static void finding_init(void *finding)
{
    ((struct finding *)finding)->witnesses = g_ptr_array_new_with_free_func(g_free);
}

static const struct field finding_fields[] = {
    {MEMBER(finding, check, FIELD_TEXT)},
    {MEMBER(finding, kind, FIELD_ENUM), NAMES(violation_kind_names), .written = always},
    {MEMBER(finding, message, FIELD_TEXT)},
    {MEMBER(finding, subject, FIELD_OPTIONAL)},
    {MEMBER(finding, witnesses, FIELD_LINES)},
    {0},
};

static const struct field counts_fields[] = {
    {MEMBER(counts, check, FIELD_TEXT)},
    {MEMBER(counts, expected, FIELD_INT64), .written = always},
    {MEMBER(counts, attempts, FIELD_INT64), .written = always},
    {MEMBER(counts, effects, FIELD_INT64), .written = always},
    {MEMBER(counts, duplicate_attempts, FIELD_INT64), .written = always},
    {MEMBER(counts, duplicate_effects, FIELD_INT64), .written = always},
    {MEMBER(counts, lost, FIELD_INT64), .written = always},
    {MEMBER(counts, phantom, FIELD_INT64), .written = always},
    {0},
};

static const struct field reading_fields[] = {
    {MEMBER(reading, check, FIELD_TEXT)},
    {MEMBER(reading, value, FIELD_OPTIONAL)},
    {0},
};

static const struct field log_fields[] = {
    {MEMBER(log, name, FIELD_TEXT)},
    {MEMBER(log, text, FIELD_TEXT)},
    {0},
};

static const struct field trial_fields[] = {
    {MEMBER(trial_result, schedule, FIELD_TEXT), .written = always},
    {MEMBER(trial_result, findings, FIELD_LIST),
     LIST_OF(finding, finding_fields, .init = finding_init)},
    {MEMBER(trial_result, reasons, FIELD_LINES)},
    {MEMBER(trial_result, notes, FIELD_LINES)},
    {MEMBER(trial_result, counts, FIELD_LIST), LIST_OF(counts, counts_fields)},
    {MEMBER(trial_result, readings, FIELD_LIST), LIST_OF(reading, reading_fields)},
    {MEMBER(trial_result, logs, FIELD_LIST), LIST_OF(log, log_fields)},
    {MEMBER(trial_result, faults_struck, FIELD_UNSIGNED)},
    {MEMBER(trial_result, cost_an_answer, FIELD_BOOL)},
    {MEMBER(trial_result, oldest_pending_us, FIELD_INT64)},
    {MEMBER(trial_result, seconds, FIELD_DOUBLE)},
    {MEMBER(trial_result, baseline, FIELD_JSON)},
    {0},
};

static const struct field summary_fields[] = {
    {MEMBER(trial_summary, schedule, FIELD_TEXT), .written = always},
    {MEMBER(trial_summary, verdict, FIELD_ENUM), NAMES(verdict_names), .written = always},
    {MEMBER(trial_summary, reached, FIELD_BOOL), .written = always},
    {MEMBER(trial_summary, duplicate_attempts, FIELD_INT64)},
    {MEMBER(trial_summary, duplicate_effects, FIELD_INT64)},
    {MEMBER(trial_summary, lost, FIELD_INT64)},
    {MEMBER(trial_summary, seconds, FIELD_DOUBLE)},
    {0},
};

json_t *trial_result_to_json(const struct trial_result *trial)
{
    json_t *json = record_to_json(trial_fields, trial);
    json_object_update_new(json, record_to_json(history_fields, trial->history));
    return json;
}

struct trial_result *trial_result_from_json(const json_t *json, GError **error)
{
    g_autoptr(TrialResult) trial = trial_result_new(NULL);
    if (!record_from_json(trial_fields, json, trial, error) ||
        !record_from_json(history_fields, json, trial->history, error)) {
        g_prefix_error(error, "reading a trial's result: ");
        return NULL;
    }
    return g_steal_pointer(&trial);
}

json_t *finding_to_json(const struct finding *finding)
{
    return record_to_json(finding_fields, finding);
}

json_t *counts_to_json(const struct counts *counts)
{
    json_t *json = record_to_json(counts_fields, counts);
    json_object_del(json, "check");
    return json;
}

json_t *trial_summary_to_json(const struct trial_summary *summary)
{
    return record_to_json(summary_fields, summary);
}
