/* Makes and frees results. An array frees its members, and the strings in them, with g_free. */
#include "model/result.h"

const char *const verdict_names[VERDICT_COUNT] = {"pass", "inconclusive", "fail"};
const char *const violation_kind_names[VIOLATION_KIND_COUNT] = {
    "lost",  "phantom", "duplicate-effect", "out-of-order",
    "stuck", "parked",  "receipt",          "invariant",
};

#define ARRAY_OF(free_member) g_ptr_array_new_with_free_func((GDestroyNotify)(free_member))

struct finding *finding_new(const char *check, enum violation_kind kind, const char *subject,
                            char *message)
{
    struct finding *finding = g_new0(struct finding, 1);
    finding->check = g_strdup(check);
    finding->kind = kind;
    finding->subject = g_strdup(subject);
    finding->message = message;
    finding->witnesses = ARRAY_OF(g_free);
    return finding;
}

struct finding *finding_copy(const struct finding *finding)
{
    struct finding *copy =
        finding_new(finding->check, finding->kind, finding->subject, g_strdup(finding->message));
    EACH (char, witness, finding->witnesses)
        g_ptr_array_add(copy->witnesses, g_strdup(witness));
    return copy;
}

void finding_free(struct finding *finding)
{
    if (!finding)
        return;
    g_free(finding->check);
    g_free(finding->message);
    g_free(finding->subject);
    g_ptr_array_unref(finding->witnesses);
    g_free(finding);
}

static void counts_free(struct counts *counts)
{
    g_free(counts->check);
    g_free(counts);
}

static void reading_free(struct reading *reading)
{
    g_free(reading->check);
    g_free(reading->value);
    g_free(reading);
}

static void log_free(struct log *log)
{
    g_free(log->name);
    g_free(log->text);
    g_free(log);
}

struct trial_result *trial_result_new(const char *schedule)
{
    struct trial_result *trial = g_new0(struct trial_result, 1);
    trial->schedule = g_strdup(schedule);
    trial->findings = ARRAY_OF(finding_free);
    trial->reasons = ARRAY_OF(g_free);
    trial->notes = ARRAY_OF(g_free);
    trial->counts = ARRAY_OF(counts_free);
    trial->readings = ARRAY_OF(reading_free);
    trial->cases = cases_new();
    trial->logs = ARRAY_OF(log_free);
    trial->history = history_new();
    return trial;
}

void trial_result_free(struct trial_result *trial)
{
    if (!trial)
        return;
    g_free(trial->schedule);
    g_ptr_array_unref(trial->findings);
    g_ptr_array_unref(trial->reasons);
    g_ptr_array_unref(trial->notes);
    g_ptr_array_unref(trial->counts);
    g_ptr_array_unref(trial->readings);
    g_ptr_array_unref(trial->cases);
    g_ptr_array_unref(trial->logs);
    history_free(trial->history);
    json_decref(trial->baseline);
    g_free(trial);
}

enum verdict trial_result_verdict(const struct trial_result *trial)
{
    if (trial->findings->len > 0)
        return VERDICT_FAIL;
    return trial->reasons->len > 0 ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
}

static void violation_free(struct violation *violation)
{
    finding_free(violation->finding);
    trial_result_free(violation->trial);
    g_free(violation->replay);
    g_free(violation);
}

static void trial_summary_free(struct trial_summary *summary)
{
    g_free(summary->schedule);
    g_free(summary->rank);
    g_free(summary->problem);
    g_free(summary->story);
    g_free(summary);
}

static struct share *share_new(void)
{
    struct share *share = g_new0(struct share, 1);
    share->reasons = ARRAY_OF(g_free);
    share->notes = ARRAY_OF(g_free);
    share->offered = ARRAY_OF(g_free);
    return share;
}

static void share_free(struct share *share)
{
    g_free(share->plan);
    g_ptr_array_unref(share->reasons);
    g_ptr_array_unref(share->notes);
    g_ptr_array_unref(share->offered);
    g_free(share);
}

struct scenario_result *scenario_result_new(const char *name, const char *file)
{
    struct scenario_result *scenario = g_new0(struct scenario_result, 1);
    scenario->name = g_strdup(name);
    scenario->file = g_strdup(file);
    scenario->reasons = ARRAY_OF(g_free);
    scenario->notes = ARRAY_OF(g_free);
    scenario->windows = ARRAY_OF(g_free);
    scenario->unreached = ARRAY_OF(g_free);
    scenario->trials = ARRAY_OF(trial_summary_free);
    scenario->counts = ARRAY_OF(counts_free);
    scenario->cases = cases_new();
    scenario->violations = ARRAY_OF(violation_free);
    scenario->share = share_new();
    return scenario;
}

void scenario_result_free(struct scenario_result *scenario)
{
    if (!scenario)
        return;
    g_free(scenario->name);
    g_free(scenario->file);
    g_free(scenario->expected_violation);
    trial_result_free(scenario->clean);
    g_ptr_array_unref(scenario->reasons);
    g_ptr_array_unref(scenario->notes);
    g_ptr_array_unref(scenario->windows);
    g_ptr_array_unref(scenario->unreached);
    g_ptr_array_unref(scenario->trials);
    g_ptr_array_unref(scenario->counts);
    g_ptr_array_unref(scenario->cases);
    g_ptr_array_unref(scenario->violations);
    share_free(scenario->share);
    g_free(scenario);
}

void scenario_result_doubt(struct scenario_result *scenario, const char *reason)
{
    scenario->verdict = MAX(scenario->verdict, VERDICT_INCONCLUSIVE);
    scenario->share->stopped = true;
    lines_add(scenario->reasons, "%s", reason);
    lines_add(scenario->share->reasons, "%s", reason);
}

struct run_result *run_result_new(void)
{
    struct run_result *run = g_new0(struct run_result, 1);
    run->format = REPORT_FORMAT;
    run->scenarios = ARRAY_OF(scenario_result_free);
    return run;
}

void run_result_free(struct run_result *run)
{
    if (!run)
        return;
    g_ptr_array_unref(run->scenarios);
    g_free(run);
}

enum verdict run_result_verdict(const struct run_result *run)
{
    enum verdict verdict = VERDICT_PASS;
    EACH (struct scenario_result, scenario, run->scenarios)
        verdict = MAX(verdict, scenario->verdict);
    return verdict;
}

void lines_add(GPtrArray *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
        g_free(line);
    else
        g_ptr_array_add(lines, line);
}

void lines_replace(GPtrArray *lines, const GPtrArray *model)
{
    g_ptr_array_set_size(lines, 0);
    EACH (const char, line, model)
        g_ptr_array_add(lines, g_strdup(line));
}

char *replay_line(const char *file, const char *schedule)
{
    g_autofree char *word = shell_word(file);
    return g_strdup_printf("crashwindow replay %s%s %s", *file == '-' ? "./" : "", word,
                           *schedule ? schedule : "clean");
}
