/* What follows from each result: a retry, an `abandon` variant, or one more fault. */
#include "explore/explorer.h"
#include "explore/coverage.h"
#include "explore/offer.h"
#include "explore/shrink.h"

/* A race can take a window away from one run; it seldom does so three times. */
enum { MAX_RETRIES = 2 };

/* Real recovery code most often breaks on a cut or an error after a kill. */
enum tier { TIER_FAULT_IN_RECOVERY, TIER_OTHER, TIER_COUNT };

struct explorer {
    const struct scenario *scenario;
    const struct history *clean;
    struct search_limits limits;
    struct frontier *frontier;
    struct coverage *coverage;
    struct omissions omissions;
};

static enum tier tier_of(const struct fault *last, const struct fault *next)
{
    bool in_recovery =
        last && last->kind == FAULT_KILL && g_str_equal(last->window.service, next->window.service);
    return in_recovery && (next->kind == FAULT_CUT || next->kind == FAULT_ERROR)
               ? TIER_FAULT_IN_RECOVERY
               : TIER_OTHER;
}

static GQuark fault_quark(const struct fault *fault)
{
    g_autoptr(Schedule) alone = schedule_new();
    schedule_append(alone, fault);
    g_autofree char *text = schedule_text(alone);
    return g_quark_from_string(text);
}

static void add_tier(struct explorer *explorer, const struct schedule *prefix,
                     const GPtrArray *offers, enum tier tier)
{
    g_autoptr(GArray) faults = g_array_new(false, false, sizeof(GQuark));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const struct offer, offer, offers) {
        if (tier_of(schedule_last(prefix), &offer->fault) != tier)
            continue;
        GQuark fault = fault_quark(&offer->fault);
        if (g_hash_table_add(seen, (char *)g_quark_to_string(fault)))
            g_array_append_val(faults, fault);
    }
    g_autofree char *text = schedule_text(prefix);
    struct rank rank = {.depth = prefix->faults->len + 1, .tier = tier};
    frontier_add_batch(explorer->frontier, text, faults, rank);
}

static void add_offers(struct explorer *explorer, const struct schedule *prefix,
                       const struct history *history)
{
    bool deep = prefix->faults->len > 0;
    struct offer_rules rules = {
        .scenario = explorer->scenario,
        .faults = explorer->limits.faults,
        .clean = deep ? explorer->clean : NULL,
        .prune = deep && explorer->limits.prune,
    };
    g_autoptr(GPtrArray) offers = offers_list(history, &rules, &explorer->omissions);
    if (!deep)
        explorer->coverage = coverage_new(offers);
    offers_sort(offers);
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        add_tier(explorer, prefix, offers, tier);
}

struct explorer *explorer_new(const struct scenario *scenario, const struct history *clean,
                              struct search_limits limits)
{
    struct explorer *explorer = g_new0(struct explorer, 1);
    explorer->scenario = scenario;
    explorer->clean = clean;
    explorer->limits = limits;
    explorer->frontier = frontier_new();
    g_autoptr(Schedule) empty = schedule_new();
    add_offers(explorer, empty, clean);
    return explorer;
}

void explorer_free(struct explorer *explorer)
{
    frontier_free(explorer->frontier);
    coverage_free(explorer->coverage);
    g_free(explorer);
}

struct job *explorer_next(struct explorer *explorer)
{
    return frontier_next(explorer->frontier);
}

void explorer_extend(struct explorer *explorer, const struct trial_result *trial)
{
    g_autoptr(Schedule) schedule = schedule_of(trial);
    guint depth = schedule->faults->len;
    if (depth > 0 && depth < explorer->limits.depth && trial->faults_struck >= depth)
        add_offers(explorer, schedule, trial->history);
}

static void add_abandon(struct explorer *explorer, const struct job *job, struct schedule *schedule)
{
    struct fault *last = schedule_last(schedule);
    if (!job->result->cost_an_answer || last->variant != VARIANT_NONE)
        return;
    last->variant = VARIANT_ABANDON;
    g_autofree char *text = schedule_text(schedule);
    frontier_add(explorer->frontier, text, job->rank, 0);
}

/* Returns whether the job's result counts as a trial. */
static bool follow_up(struct explorer *explorer, const struct job *job)
{
    const struct trial_result *trial = job->result;
    g_autoptr(Schedule) schedule = schedule_of(trial);
    bool reached = trial->faults_struck >= schedule->faults->len;
    if (!reached && job->retries < MAX_RETRIES) {
        frontier_add(explorer->frontier, job->schedule, job->rank, job->retries + 1);
        return trial_result_verdict(trial) != VERDICT_PASS;
    }
    coverage_record(explorer->coverage, schedule, reached);
    if (reached)
        add_abandon(explorer, job, schedule);
    if (trial->findings->len == 0)
        explorer_extend(explorer, trial);
    return true;
}

struct trial_result *explorer_take(struct explorer *explorer, bool skipping)
{
    for (;;) {
        g_autoptr(Job) job = frontier_take(explorer->frontier, skipping);
        if (!job)
            return NULL;
        if (follow_up(explorer, job))
            return g_steal_pointer(&job->result);
    }
}

size_t explorer_remaining(const struct explorer *explorer)
{
    return frontier_size(explorer->frontier);
}

void explorer_report(const struct explorer *explorer, struct scenario_result *result)
{
    unsigned unfinished = frontier_depth(explorer->frontier);
    result->depth_completed = unfinished ? unfinished - 1 : explorer->limits.depth;
    coverage_report(explorer->coverage, result);
    if (explorer->omissions.repeats > 0)
        lines_add(result->notes,
                  "beyond depth 1, retry loops were faulted in their first and last rounds only "
                  "(steps left out: %u)",
                  explorer->omissions.repeats);
    if (explorer->omissions.pruned > 0)
        lines_add(result->notes,
                  "beyond depth 1, faults equivalent to others were left out (%u); "
                  "--no-prune tries them",
                  explorer->omissions.pruned);
}
