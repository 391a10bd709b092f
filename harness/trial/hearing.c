#include "trial/hearing.h"

#include "check/outcome/outcome.h"
#include "trial/take.h"

#define ASK(...) ((struct ledger_query){.sql = __VA_ARGS__})

struct hearing {
    struct trial *trial;
    struct trial_result *result;
    json_t *missed;
    struct leftovers leftovers;
    GError **error;
};

static bool is_clean_run(const struct trial *trial)
{
    return trial->order->baseline == NULL;
}

static json_t *query(struct hearing *hearing, const char *name, struct ledger_query asked)
{
    json_t *rows = ledger_query(hearing->trial, asked, hearing->error);
    if (!rows)
        g_prefix_error(hearing->error, "%s: ", name);
    return rows;
}

static json_t *check_query(struct hearing *hearing, const struct check_spec *check,
                           struct ledger_query asked)
{
    g_autofree char *name = g_strdup_printf("check \"%s\"", check->name);
    return query(hearing, name, asked);
}

static bool hear_is(struct hearing *hearing, const struct check_spec *check)
{
    g_autoptr(json_t) rows = check_query(hearing, check, ASK(check->text));
    return rows && check_is(check, rows, hearing->result, hearing->error);
}

static bool hear_none(struct hearing *hearing, const struct check_spec *check)
{
    g_autoptr(json_t) rows = check_query(hearing, check, ASK(check->text));
    if (rows)
        check_none(check, rows, hearing->result);
    return rows != NULL;
}

static void add_rows_not_in(json_t *to, const json_t *rows, const json_t *except)
{
    g_autoptr(GHashTable) excepted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(except); i++)
        g_hash_table_add(excepted, json_dumps(json_array_get(except, i), JSON_COMPACT));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        g_autofree char *row = json_dumps(json_array_get(rows, i), JSON_COMPACT);
        if (!g_hash_table_contains(excepted, row))
            json_array_append(to, json_array_get(rows, i));
    }
}

/* Only its effect makes up for a missing item, and not the pruning of the row that expected it. */
static void keep_expecting(struct hearing *hearing, const char *check, json_t *expected,
                           const json_t *effects)
{
    add_rows_not_in(expected, json_object_get(hearing->missed, check), expected);
    json_t *missing = json_array();
    add_rows_not_in(missing, expected, effects);
    json_object_set_new(hearing->missed, check, missing);
}

static bool hear_delivery(struct hearing *hearing, const struct check_spec *check)
{
    const struct delivery_spec *spec = &check->delivery;
    bool follows_service = true;
    g_autoptr(json_t) expected = check_query(
        hearing, check,
        ASK(spec->expected, .reads_tables = hearing->trial->abandoned ? &follows_service : NULL));
    g_autoptr(json_t) effects =
        expected ? check_query(hearing, check, ASK(spec->effects, .received_only = true)) : NULL;
    g_autoptr(json_t) attempts =
        effects && spec->attempts ? check_query(hearing, check, ASK(spec->attempts)) : NULL;
    if (!effects || (spec->attempts && !attempts))
        return false;
    keep_expecting(hearing, check->name, expected, effects);
    struct delivery_rows rows = {expected, attempts, effects, !follows_service,
                                 is_clean_run(hearing->trial)};
    return check_delivery(check, &rows, &hearing->leftovers, hearing->result, hearing->error);
}

static bool hear_same_as_clean(struct hearing *hearing, const struct check_spec *check)
{
    struct trial *trial = hearing->trial;
    g_autoptr(json_t) rows = check_query(hearing, check, ASK(check->text));
    const json_t *clean_rows =
        json_object_get(json_object_get(trial->order->baseline, "rows"), check->name);
    if (rows && is_clean_run(trial))
        json_object_set(json_object_get(trial->result->baseline, "rows"), check->name, rows);
    else if (rows && clean_rows)
        check_same_as_clean(check, rows, clean_rows, hearing->result);
    return rows != NULL;
}

static bool hear_outcome(struct hearing *hearing, const struct check_spec *check)
{
    const struct trial_order *order = hearing->trial->order;
    if (!order->take->clean)
        return true;
    g_autoptr(json_t) found = snapshot_take(hearing->trial, hearing->error);
    struct outcomes outcomes = {
        .rules = json_object_get(order->baseline, "rules"),
        .clean = json_object_get(order->take->clean, "rows"),
        .found = found,
        .clean_writes = json_object_get(order->take->clean, "writes"),
        .history = hearing->trial->result->history,
        .schedule = order->schedule,
    };
    if (found)
        check_outcome(check, &outcomes, hearing->result);
    return found != NULL;
}

static bool hear_run(struct hearing *hearing, const struct check_spec *check)
{
    struct trial *trial = hearing->trial;
    trial->checking = true;
    char *failure = task_await(trial, task_start_command(trial, check->text, check->line));
    trial->checking = false;
    if (!failure)
        return true;
    g_auto(GStrv) lines = g_strsplit(failure, "\n  | ", -1);
    g_free(failure);
    struct finding *finding =
        finding_new(check->name, VIOLATION_INVARIANT, NULL, g_strdup(lines[0]));
    for (char **line = lines + 1; *line; line++)
        g_ptr_array_add(finding->witnesses, g_strdup(*line));
    g_ptr_array_add(hearing->result->findings, finding);
    return true;
}

static const struct {
    bool (*hear)(struct hearing *hearing, const struct check_spec *check);
    bool needs_whole_workload; /* It assumes that every request took effect. */
} kinds[CHECK_KIND_COUNT] = {
    [CHECK_IS] = {hear_is, true},
    [CHECK_NONE] = {hear_none, false},
    [CHECK_DELIVERY] = {hear_delivery, false},
    [CHECK_SAME_AS_CLEAN] = {hear_same_as_clean, true},
    [CHECK_RUN] = {hear_run, true},
    [CHECK_OUTCOME] = {hear_outcome, true},
    [CHECK_IDEMPOTENT] = {NULL, false}, /* It judges as it plays: see contract/. */
};

static json_t *leftover_rows(struct hearing *hearing, const char *key, const char *sql, int line)
{
    if (*hearing->error)
        return NULL;
    json_t *rows = sql ? query(hearing, key, ASK(sql)) : json_array();
    if (!rows)
        rig_locate(hearing->trial->rig, line, hearing->error);
    return rows;
}

static void hear_workload(struct hearing *hearing)
{
    struct trial *trial = hearing->trial;
    size_t parked = json_array_size(hearing->leftovers.parked);
    if (is_clean_run(trial))
        json_object_set_new(trial->result->baseline, "parked", json_integer((json_int_t)parked));
    hearing->leftovers.parked_when_clean =
        is_clean_run(trial)
            ? parked
            : (size_t)json_integer_value(json_object_get(trial->order->baseline, "parked"));
    g_autoptr(GPtrArray) answers = client_answers(trial);
    for (guint i = answers->len; i-- > 0;)
        if (((struct answer *)answers->pdata[i])->request->derived)
            g_ptr_array_remove_index(answers, i);
    check_progress(answers, &hearing->leftovers, hearing->result);
    check_receipts(answers, hearing->result);
}

/* After a fault, a query that worked in the clean run has met something that it was not written
 * for. The other checks may still be able to say what. */
static void take_error(struct hearing *hearing)
{
    struct trial *trial = hearing->trial;
    if (*hearing->error && trial->result->faults_struck > 0)
        lines_add(hearing->result->reasons, "%s", (*hearing->error)->message);
    else if (*hearing->error && !trial->error)
        trial->error = g_steal_pointer(hearing->error);
    g_clear_error(hearing->error);
}

struct trial_result *hearing_hold(struct trial *trial, const GPtrArray *checks, bool finally,
                                  json_t *missed)
{
    const struct scenario *scenario = trial->scenario;
    g_autoptr(GError) error = NULL;
    struct hearing hearing = {
        .trial = trial, .result = trial_result_new(""), .missed = missed, .error = &error};
    hearing.result->faults_struck = trial->result->faults_struck;
    g_autoptr(json_t) pending =
        leftover_rows(&hearing, "pending", scenario->pending, scenario->pending_line);
    g_autoptr(json_t) parked =
        leftover_rows(&hearing, "parked", scenario->parked, scenario->parked_line);
    if (error) {
        take_error(&hearing);
        return hearing.result;
    }
    struct backlog backlog;
    owed_backlog(trial, &backlog);
    hearing.leftovers = (struct leftovers){pending, parked, 0, backlog.messages, horizon_us(trial)};

    EACH (struct check_spec, check, checks) {
        if (trial->error || !kinds[check->kind].hear ||
            (trial->abandoned && kinds[check->kind].needs_whole_workload))
            continue;
        if (!kinds[check->kind].hear(&hearing, check))
            rig_locate(trial->rig, check->line, &error);
        take_error(&hearing);
    }
    if (finally)
        hear_workload(&hearing);
    return hearing.result;
}
