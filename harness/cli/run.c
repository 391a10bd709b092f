/* `crashwindow run`: searches each scenario, tells what it found, and writes the reports. */
#include "cli/command.h"
#include "cli/suite.h"
#include "explore/shard.h"
#include "reports/reports.h"
#include "runner/search.h"

#include <string.h>

enum { MAX_DEPTH = 16 };

static struct {
    char *faults, *depth, *budget, *jobs, *shard, *out;
    gboolean cold, no_prune, no_expect;
} given;

static const GOptionEntry options[] = {
    {"faults", 0, 0, G_OPTION_ARG_STRING, &given.faults, FAULTS_HELP, "LIST"},
    {"depth", 0, 0, G_OPTION_ARG_STRING, &given.depth,
     "Most faults in one trial (default: the scenario's, or 1)", "N"},
    {"budget", 0, 0, G_OPTION_ARG_STRING, &given.budget,
     "Start no new schedule after this long, such as 5m", "TIME"},
    {"jobs", 0, 0, G_OPTION_ARG_STRING, &given.jobs, JOBS_HELP, "N"},
    {"shard", 0, 0, G_OPTION_ARG_STRING, &given.shard,
     "Try share I of N, from 1 or from 0; `report` merges them", "I/N"},
    {"cold", 0, 0, G_OPTION_ARG_NONE, &given.cold, "Take no warm shortcuts between trials", NULL},
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &given.out, OUT_HELP, "DIR"},
    {"no-prune", 0, 0, G_OPTION_ARG_NONE, &given.no_prune,
     "Beyond depth 1, try equivalent schedules too", NULL},
    {"no-expect", 0, 0, G_OPTION_ARG_NONE, &given.no_expect,
     "Ignore expect_violation: pass only if nothing breaks", NULL},
    G_OPTION_ENTRY_NULL,
};

struct settings {
    fault_set faults;  /* If `--faults` was given. */
    unsigned depth;    /* 0: each scenario's own. */
    int64_t budget_us; /* 0: none. */
    unsigned jobs;
    unsigned shard, shards;
    const char *out;
};

static bool budget_option(const char *text, int64_t *budget_us, GError **error)
{
    if (!text)
        return true;
    if (!duration_parse(text, budget_us, error)) {
        g_prefix_error(error, "--budget: ");
        return false;
    }
    return *budget_us > 0 || FAIL(error, "--budget: expected a time above zero, such as 5m");
}

static bool shard_option(const char *text, struct settings *settings, GError **error)
{
    if (!text || shard_parse(text, &settings->shard, &settings->shards, error))
        return true;
    g_prefix_error(error, "--shard: ");
    return false;
}

static bool read_settings(struct settings *settings, GError **error)
{
    *settings = (struct settings){.out = given.out};
    if (!settings->out)
        settings->out = DEFAULT_OUT;
    return faults_option(given.faults, &settings->faults, error) &&
           count_option("--depth", given.depth, MAX_DEPTH, &settings->depth, error) &&
           jobs_option(given.jobs, &settings->jobs, error) &&
           shard_option(given.shard, settings, error) &&
           budget_option(given.budget, &settings->budget_us, error);
}

static struct search_limits limits_for(const struct scenario *scenario,
                                       const struct settings *settings)
{
    return (struct search_limits){
        .faults = given.faults ? settings->faults : scenario->faults,
        .depth = settings->depth ? settings->depth : scenario->depth,
        .prune = !given.no_prune,
        .shard = settings->shard,
        .shards = settings->shards,
    };
}

/* All that decides which schedules there are and how they are judged, as far as it can be known. */
static char *plan_text(const struct scenario *scenario, struct search_limits limits, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(scenario->file, &text, NULL, error))
        return NULL;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *faults = fault_set_text(limits.faults);
    return g_strdup_printf("crashwindow " VERSION ", file %.12s, --faults %s --depth %u%s%s",
                           digest, faults, limits.depth, limits.prune ? "" : " --no-prune",
                           given.no_expect ? " --no-expect" : "");
}

/* Each scenario is inconclusive until it has run, so a run that stops early cannot say pass. */
static struct run_result *run_not_begun(const GPtrArray *suite, const struct settings *settings,
                                        GError **error)
{
    g_autoptr(RunResult) run = run_result_new();
    run->shard = settings->shard;
    run->shards = settings->shards;
    EACH (const struct scenario, scenario, suite) {
        struct scenario_result *result = scenario_result_new(scenario->name, scenario->file);
        g_ptr_array_add(run->scenarios, result);
        scenario_result_doubt(result, "the run ended before this scenario did");
        struct share *share = result->share;
        share->partial = run->shards > 0;
        if (share->partial &&
            !(share->plan = plan_text(scenario, limits_for(scenario, settings), error)))
            return NULL;
    }
    return g_steal_pointer(&run);
}

/* An equal share of what is left, so that time one scenario does not need goes to the later ones.
 */
static int64_t share_deadline(const struct settings *settings, int64_t start_us, unsigned sharers)
{
    if (settings->budget_us == 0)
        return G_MAXINT64;
    int64_t now_us = g_get_monotonic_time();
    return now_us + (settings->budget_us - (now_us - start_us)) / sharers;
}

static void name_scenario(const struct scenario *scenario, GError **error)
{
    if ((*error)->code != ERROR_INTERRUPTED && !strstr((*error)->message, scenario->file))
        g_prefix_error(error, "%s: ", scenario->file);
}

static bool search_suite(struct pool *pool, const GPtrArray *suite, const struct settings *settings,
                         struct run_result *run, struct terminal *terminal, GError **error)
{
    int64_t start_us = g_get_monotonic_time();
    EACH (const struct scenario, scenario, suite) {
        struct search_options search = {
            .limits = limits_for(scenario, settings),
            .cold = given.cold,
            .heed_expectation = !given.no_expect,
            .deadline_us = share_deadline(settings, start_us, suite->len - scenario_index),
            .on_progress = show_progress,
            .context = terminal,
        };
        struct scenario_result *result = run->scenarios->pdata[scenario_index];
        g_ptr_array_set_size(result->reasons, 0);
        bool searched = search_scenario(pool, scenario, &search, result, error);
        terminal_clear(terminal);
        if (searched || result->trials->len > 0)
            terminal_scenario(terminal, result);
        if (!searched) {
            name_scenario(scenario, error);
            return false;
        }
    }
    return true;
}

/* A worker that ends badly casts doubt on all that it ran. */
static void doubt_passes(struct run_result *run, const GError *failure)
{
    EACH (struct scenario_result, result, run->scenarios)
        scenario_result_doubt(result, failure->message);
}

static GError *run_suite(const GPtrArray *suite, const struct settings *settings,
                         struct run_result *run, struct terminal *terminal)
{
    GError *failure = NULL;
    struct pool *pool = pool_new(suite, settings->jobs, &failure);
    if (pool && !search_suite(pool, suite, settings, run, terminal, &failure))
        pool_close(pool, NULL);
    else if (!pool || !pool_close(pool, &failure))
        doubt_passes(run, failure);
    return failure;
}

static enum verdict run(char **operands, GError **error)
{
    struct settings settings;
    if (!read_settings(&settings, error))
        return VERDICT_INCONCLUSIVE;
    g_autoptr(GPtrArray) suite = suite_load(operands, error);
    if (!suite)
        return VERDICT_INCONCLUSIVE;
    /* This finds an unwritable folder early, and leaves no older run's pass if this one is killed.
     */
    g_autoptr(RunResult) result = run_not_begun(suite, &settings, error);
    if (!result || !reports_write(result, settings.out, error))
        return VERDICT_INCONCLUSIVE;

    struct terminal terminal = terminal_new(stdout);
    GError *failure = run_suite(suite, &settings, result, &terminal);
    if (reports_write(result, settings.out, failure ? NULL : error) && !failure)
        terminal_run_summary(&terminal, result);
    if (failure)
        g_propagate_error(error, failure);
    return run_result_verdict(result);
}

const struct command run_command = {
    .name = "run",
    .operands = "FILE|DIR...",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .summary = "Try a fault at every window, and check what is left",
    .details = "A folder stands for all *.yaml and *.yml files below it.\n"
               "Faults: kill, term, cut, error, stall, freeze, duplicate, reorder, outage.\n\n"
               "Example: crashwindow run --depth 2 --budget 5m scenarios\n",
    .options = options,
    .run = run,
};
