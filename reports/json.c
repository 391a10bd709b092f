/* report.json: the whole result, for programs and for `crashwindow report`. */
#include "reports/formats.h"
#include "reports/reports.h"

#include "model/record_text.h"
#include "model/result_json.h"

#include <malloc.h>

char *json_report(const struct run_result *run)
{
    /* Otherwise glibc, once it has freed a large text, grows the next in the heap, and keeps each
     * outgrown copy there. */
    enum { LARGE_BYTES = 1 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
    malloc_trim(0); /* What the search has freed. */
    return record_to_text(run_result_fields, run);
}

static bool check_schedule(const char *text, GError **error)
{
    g_autoptr(Schedule) schedule = schedule_parse(text, error);
    return schedule != NULL;
}

static bool check_violation(const struct scenario_result *scenario,
                            const struct violation *violation, GError **error)
{
    if (!violation->trial)
        return FAIL(error, "a violation has no trial");
    if (MAX(violation->first_trial, violation->shown_trial) > scenario->trials->len ||
        (scenario->share->partial && MIN(violation->first_trial, violation->shown_trial) == 0))
        return FAIL(error, "a violation names a trial that is not there");
    return check_schedule(violation->trial->schedule, error);
}

static bool check_scenario(const struct run_result *run, const struct scenario_result *scenario,
                           GError **error)
{
    if (scenario->share->partial != (run->shards > 0))
        return FAIL(error, "its share does not agree with `shards`");
    EACH (const struct violation, violation, scenario->violations) {
        if (!check_violation(scenario, violation, error))
            return false;
    }
    bool objections = scenario->reasons->len > 0 || scenario->violations->len > 0;
    EACH (const struct trial_summary, summary, scenario->trials) {
        objections |= summary->verdict != VERDICT_PASS;
        if (!check_schedule(summary->schedule, error))
            return false;
    }
    EACH (const char, schedule, scenario->share->offered) {
        if (!(*schedule || FAIL(error, "a schedule is empty")) || !check_schedule(schedule, error))
            return false;
    }
    bool earned = scenario->clean && scenario->trials->len > 0 &&
                  (!objections || scenario->expected_violation);
    return scenario->verdict != VERDICT_PASS || earned ||
           FAIL(error, "its pass does not agree with the rest");
}

/* What the types cannot say, and drawing and merging rely on. */
static bool check_run(const struct run_result *run, GError **error)
{
    if (run->scenarios->len == 0)
        return FAIL(error, "it has no scenario");
    if (run->shard > run->shards || run->shards > MAX_SHARDS)
        return FAIL(error, "there is no shard %u of %u", run->shard, run->shards);
    EACH (const struct scenario_result, scenario, run->scenarios) {
        if (!check_scenario(run, scenario, error)) {
            g_prefix_error(error, "scenario %u: ", scenario_index + 1);
            return false;
        }
    }
    return true;
}

struct run_result *report_parse(const char *file, const char *text, GError **error)
{
    g_autoptr(RunResult) run = run_result_new();
    g_autoptr(GError) flaw = NULL;
    bool read = record_from_text(run_result_fields, text, run, &flaw);
    if (run->format != REPORT_FORMAT)
        (void)FAIL(error, "%s has format %u, and this crashwindow reads format %d", file,
                   run->format, REPORT_FORMAT);
    else if (!read)
        (void)FAIL(error, "%s:%s; it is damaged, or not a report.json", file, flaw->message);
    else if (!check_run(run, &flaw))
        (void)FAIL(error, "%s is damaged: %s", file, flaw->message);
    else
        return g_steal_pointer(&run);
    return NULL;
}
