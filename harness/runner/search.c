/* Feeds the explorer's schedules to the pool, and the results back; then confirms and judges. */
#include "runner/search.h"
#include "check/contract/contract.h"
#include "explore/conclusion.h"
#include "explore/shard.h"
#include "runner/confirm.h"
#include "runner/tally.h"

struct search {
    struct pool *pool;
    const struct scenario *scenario;
    const struct search_options *options;
    struct scenario_result *result;
    struct tally tally;
    struct explorer *explorer; /* NULL until the clean run has passed. */
    struct manner manner;
    bool expecting;
    bool expected_seen; /* And not yet replayed: exploring pauses, since it may be over. */
    bool cut_short;     /* By the budget. */
};

static bool is_late(const struct search *search)
{
    return g_get_monotonic_time() >= search->options->deadline_us;
}

static bool shows_expected(const struct search *search, const struct sighting *sighting)
{
    EACH (const struct finding, finding, sighting_shown(sighting)->findings) {
        if (search->expecting && finding->kind == search->scenario->expected_violation)
            return true;
    }
    return false;
}

static bool expected_reproduced(const struct search *search)
{
    EACH (const struct sighting, sighting, search->tally.sightings) {
        if (sighting->standing == STANDING_REPRODUCED && shows_expected(search, sighting))
            return true;
    }
    return false;
}

static void take_results(struct search *search, bool skipping)
{
    while (skipping || !search->expected_seen) {
        g_autoptr(Job) job = explorer_take(search->explorer, skipping);
        if (!job)
            break;
        const struct sighting *sighting =
            tally_add(&search->tally, g_steal_pointer(&job->result), job->rank);
        search->expected_seen |= sighting && shows_expected(search, sighting);
    }
    search->options->on_progress(search->result, (unsigned)explorer_remaining(search->explorer),
                                 search->tally.sightings->len, search->options->context);
}

static bool start_jobs(struct search *search, GError **error)
{
    for (struct job *job; !search->expected_seen && !is_late(search) &&
                          pool_has_room(search->pool) && (job = explorer_next(search->explorer));) {
        if (!pool_start(search->pool, job->schedule, search->manner, &job->result, error))
            return false;
    }
    return true;
}

/* Until the schedules or the time run out, or the expected violation shows. */
static bool explore(struct search *search, GError **error)
{
    search->expected_seen = false;
    for (;;) {
        take_results(search, false);
        if (!start_jobs(search, error))
            return false;
        if (pool_is_idle(search->pool))
            return true;
        if (!pool_wait(search->pool, error))
            return false;
    }
}

static bool confirm(struct search *search, GError **error)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    struct confirmation confirmation = {search->pool, search->options->deadline_us,
                                        search->manner.careful, dropped};
    bool confirmed = confirm_causes(&confirmation, search->tally.sightings, error);
    EACH (const struct sighting, sighting, dropped) {
        const struct trial_summary *summary = search->result->trials->pdata[sighting->number - 1];
        if (search->explorer && summary->reached)
            explorer_extend(search->explorer, sighting->trial, summary->rank);
    }
    return confirmed;
}

static bool run_faults(struct search *search, GError **error)
{
    const struct trial_result *clean = search->result->clean;
    if (expected_reproduced(search))
        return true;
    if (!pool_set_baseline(search->pool, clean, error))
        return false;
    search->explorer = explorer_new(search->scenario, clean->history, search->options->limits);
    for (;;) {
        bool explored = explore(search, error);
        bool ending = !explored || is_late(search);
        if (ending)
            take_results(search, true);
        if (!explored || !confirm(search, error))
            return false;
        if (expected_reproduced(search) || explorer_remaining(search->explorer) == 0)
            return true;
        search->cut_short = ending;
        if (ending)
            return true;
    }
}

static bool run_clean(struct search *search, GError **error)
{
    struct scenario_result *result = search->result;
    struct manner manner = {.cold = search->manner.cold, .with_logs = true};
    result->clean = pool_run(search->pool, "", manner, error);
    if (!result->clean)
        return false;
    const struct sighting *sighting =
        tally_add(&search->tally, trial_result_copy(result->clean), "");
    if (!sighting)
        return true;
    if (!confirm(search, error))
        return false;
    trial_result_free(result->clean);
    result->clean = trial_result_copy(sighting->trial);
    /* A program that long strides break without any fault would fail every trial. */
    search->manner.careful = sighting->standing == STANDING_DROPPED;
    if (search->manner.careful)
        lines_add(result->notes, "every trial moved the clock timer by timer, which is slower");
    return true;
}

/* What leaves the clean run in doubt would recur in every trial, and may be slow or even harmful.
 */
static bool is_worth_faulting(struct scenario_result *result)
{
    enum verdict verdict = verdict_for_faults(result->clean);
    if (verdict != VERDICT_PASS)
        lines_add(result->notes, "the clean run %s, so no fault was tried",
                  verdict == VERDICT_FAIL ? "failed" : "was inconclusive");
    return verdict == VERDICT_PASS;
}

static void conclude(struct search *search, const GError *failure)
{
    struct scenario_result *result = search->result;
    result->share->stopped = failure != NULL;
    if (failure)
        lines_add(result->reasons, "%s", failure->message);
    tally_finish(&search->tally);
    if (search->explorer)
        explorer_report(search->explorer, result);
    if (search->cut_short)
        result->share->left = (int64_t)explorer_remaining(search->explorer);
    if (search->expecting)
        result->expected_violation =
            g_strdup(violation_kind_names[search->scenario->expected_violation]);
    if (result->clean) /* The baseline is the lanes' business, and may hold whole tables. */
        g_clear_pointer(&result->clean->baseline, json_decref);
    conclusion_draw(result);
}

bool search_scenario(struct pool *pool, const struct scenario *scenario,
                     const struct search_options *options, struct scenario_result *result,
                     GError **error)
{
    int64_t start_us = g_get_monotonic_time();
    struct search search = {
        .pool = pool,
        .scenario = scenario,
        .options = options,
        .result = result,
        .tally = tally_new(result,
                           shard_counts_clean_run(options->limits.shard, options->limits.shards)),
        .manner = {.cold = options->cold},
        .expecting = options->heed_expectation && scenario->expects_violation,
    };
    GError *failure = NULL;
    if (pool_open(pool, scenario, &failure) && run_clean(&search, &failure) &&
        is_worth_faulting(result))
        run_faults(&search, &failure);
    conclude(&search, failure);
    result->seconds = (double)(g_get_monotonic_time() - start_us) / SECOND_US;

    g_clear_pointer(&search.explorer, explorer_free);
    tally_clear(&search.tally);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
