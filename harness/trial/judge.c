/* Gathers the rows that the checks need, and decides when their word is final. */
#include "trial/fault.h"

struct hearing {
    struct trial *trial;
    struct trial_result *result; /* Its own, so that a verdict can be set aside. */
    struct leftovers leftovers;
    GError **error;
};

static bool is_clean_run(const struct trial *trial)
{
    return trial->order->baseline == NULL;
}

static json_t *query(struct hearing *hearing, const char *name, const char *sql, bool *reads_tables)
{
    json_t *rows = ledger_query(hearing->trial, sql, reads_tables, hearing->error);
    if (!rows)
        g_prefix_error(hearing->error, "%s: ", name);
    return rows;
}

static json_t *check_query(struct hearing *hearing, const struct check_spec *check, const char *sql,
                           bool *reads_tables)
{
    g_autofree char *name = g_strdup_printf("check \"%s\"", check->name);
    return query(hearing, name, sql, reads_tables);
}

static bool hear_is(struct hearing *hearing, const struct check_spec *check)
{
    g_autoptr(json_t) rows = check_query(hearing, check, check->text, NULL);
    return rows && check_is(check, rows, hearing->result, hearing->error);
}

static bool hear_none(struct hearing *hearing, const struct check_spec *check)
{
    g_autoptr(json_t) rows = check_query(hearing, check, check->text, NULL);
    if (rows)
        check_none(check, rows, hearing->result);
    return rows != NULL;
}

static bool hear_delivery(struct hearing *hearing, const struct check_spec *check)
{
    const struct delivery_spec *spec = &check->delivery;
    bool follows_service = true;
    g_autoptr(json_t) expected = check_query(hearing, check, spec->expected,
                                             hearing->trial->abandoned ? &follows_service : NULL);
    g_autoptr(json_t) effects = expected ? check_query(hearing, check, spec->effects, NULL) : NULL;
    g_autoptr(json_t) attempts =
        effects && spec->attempts ? check_query(hearing, check, spec->attempts, NULL) : NULL;
    struct delivery_rows rows = {expected, attempts, effects, !follows_service,
                                 is_clean_run(hearing->trial)};
    return effects && (attempts || !spec->attempts) &&
           check_delivery(check, &rows, &hearing->leftovers, hearing->result, hearing->error);
}

static bool hear_same_as_clean(struct hearing *hearing, const struct check_spec *check)
{
    struct trial *trial = hearing->trial;
    g_autoptr(json_t) rows = check_query(hearing, check, check->text, NULL);
    const json_t *clean_rows =
        json_object_get(json_object_get(trial->order->baseline, "rows"), check->name);
    if (rows && is_clean_run(trial))
        json_object_set(json_object_get(trial->result->baseline, "rows"), check->name, rows);
    else if (rows && clean_rows)
        check_same_as_clean(check, rows, clean_rows, hearing->result);
    return rows != NULL;
}

static bool hear_run(struct hearing *hearing, const struct check_spec *check)
{
    struct trial *trial = hearing->trial;
    trial->unwatched = true;
    char *failure = task_await(trial, task_start_command(trial, check->text, check->line));
    trial->unwatched = false;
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
};

static json_t *leftover_rows(struct hearing *hearing, const char *key, const char *sql, int line)
{
    if (*hearing->error)
        return NULL;
    json_t *rows = sql ? query(hearing, key, sql, NULL) : json_array();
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
    check_progress(answers, &hearing->leftovers, hearing->result);
    check_receipts(answers, hearing->result);
}

static struct trial_result *hear(struct trial *trial, const GPtrArray *checks, bool finally)
{
    const struct scenario *scenario = trial->scenario;
    g_autoptr(GError) error = NULL;
    struct hearing hearing = {.trial = trial, .result = trial_result_new(""), .error = &error};
    g_autoptr(json_t) pending =
        leftover_rows(&hearing, "pending", scenario->pending, scenario->pending_line);
    g_autoptr(json_t) parked =
        leftover_rows(&hearing, "parked", scenario->parked, scenario->parked_line);
    struct backlog backlog;
    owed_backlog(trial, &backlog);
    hearing.leftovers = (struct leftovers){pending, parked, 0, backlog.messages, horizon_us(trial)};

    EACH (struct check_spec, check, checks)
        if (!error && !trial->error &&
            !(trial->abandoned && kinds[check->kind].needs_whole_workload) &&
            !kinds[check->kind].hear(&hearing, check))
            rig_locate(trial->rig, check->line, &error);
    if (finally && !error)
        hear_workload(&hearing);

    /* A query that worked in the clean run has met something that it was not written for. */
    if (error && trial->result->faults_struck > 0)
        lines_add(hearing.result->reasons, "%s", error->message);
    else if (error && !trial->error)
        trial->error = g_steal_pointer(&error);
    return hearing.result;
}

/* More time could still bring what is missing. Nothing takes back what has happened. */
static bool time_could_cure(const struct finding *finding)
{
    return finding->kind == VIOLATION_LOST || finding->kind == VIOLATION_STUCK ||
           finding->kind == VIOLATION_INVARIANT || finding->kind == VIOLATION_PHANTOM;
}

static bool time_could_cure_all(const struct trial_result *verdict)
{
    EACH (struct finding, finding, verdict->findings)
        if (!time_could_cure(finding))
            return false;
    return verdict->findings->len > 0;
}

static void move_all(GPtrArray *from, GPtrArray *to)
{
    while (from->len > 0)
        g_ptr_array_add(to, g_ptr_array_steal_index(from, 0));
}

static bool waited_long_enough(const struct trial *trial)
{
    return horizon_us(trial) >= trial->scenario->recover_within_us;
}

static void accept_verdict(struct trial *trial, struct trial_result *verdict)
{
    struct trial_result *result = trial->result;
    for (guint i = verdict->findings->len; !waited_long_enough(trial) && i-- > 0;) {
        const struct finding *finding = verdict->findings->pdata[i];
        if (!time_could_cure(finding))
            continue;
        lines_add(result->reasons,
                  "%s: %s, but on real time `recover_within` could not be waited out; set it to 2m "
                  "or less",
                  finding->check, finding->message);
        g_ptr_array_remove_index(verdict->findings, i);
    }
    move_all(verdict->findings, result->findings);
    move_all(verdict->counts, result->counts);
    move_all(verdict->readings, result->readings);
    move_all(verdict->reasons, result->reasons);
    move_all(verdict->notes, result->notes);
    trial_result_free(verdict);
}

/* Work can be owed where neither `pending` nor a backlog shows it. So nothing is called missing
 * before recovery has had all its time. */
static void judge(struct trial *trial, const GPtrArray *checks, bool finally, bool has_time_left)
{
    if (trial->error || trial->cut_short)
        return;
    struct trial_result *verdict = hear(trial, checks, finally);
    if (has_time_left && !trial->error && time_could_cure_all(verdict)) {
        trial_result_free(verdict);
        settle_to_horizon(trial);
        if (trial->error || trial->cut_short)
            return;
        verdict = hear(trial, checks, finally);
    }
    accept_verdict(trial, verdict);
}

void judge_midway(struct trial *trial, const GPtrArray *checks)
{
    judge(trial, checks, false, trial->result->faults_struck > 0);
}

void judge_finally(struct trial *trial)
{
    bool settled = settle_finally(trial);
    if (!settled && !waited_long_enough(trial))
        lines_add(trial->result->reasons,
                  "on real time, work may still have been owed after 10s; give the scenario a "
                  "`pending` query, "
                  "or a `recover_within` of 2m or less, which is then waited out");
    judge(trial, trial->scenario->checks, true, settled);
}
