/* What follows from each result: a retry, an `abandon` variant, or one more fault. */
#include "explore/explorer.h"
#include "explore/offer.h"
#include "explore/rank.h"
#include "explore/shard.h"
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
    GPtrArray *offered; /* char: the clean run's schedules, in the order of its history. */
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
    g_autofree char *text = fault_text(fault);
    return g_quark_from_string(text);
}

/* A GArray of GQuark, each once. */
static GArray *faults_in_tier(const GPtrArray *offers, const struct fault *last, enum tier tier)
{
    GArray *faults = g_array_new(false, false, sizeof(GQuark));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const struct offer, offer, offers) {
        if (tier_of(last, &offer->fault) != tier)
            continue;
        GQuark fault = fault_quark(&offer->fault);
        if (g_hash_table_add(seen, (char *)g_quark_to_string(fault)))
            g_array_append_val(faults, fault);
    }
    return faults;
}

static void add_first_faults(struct explorer *explorer)
{
    const struct search_limits *limits = &explorer->limits;
    struct offer_rules rules = {.scenario = explorer->scenario, .faults = limits->faults};
    g_autoptr(GPtrArray) offers = offers_list(explorer->clean, &rules, &explorer->omissions);
    EACH (const struct offer, offer, offers)
        g_ptr_array_add(explorer->offered, fault_text(&offer->fault));
    offers_sort(offers);
    g_autoptr(GArray) faults = faults_in_tier(offers, NULL, TIER_OTHER);
    for (guint turn = 0; turn < faults->len; turn++) {
        const char *fault = g_quark_to_string(g_array_index(faults, GQuark, turn));
        if (shard_owns(limits->shard, limits->shards, explorer->scenario->name, fault))
            frontier_add(explorer->frontier, fault, rank_new(1, TIER_OTHER, turn, ""), 0);
    }
}

struct explorer *explorer_new(const struct scenario *scenario, const struct history *clean,
                              struct search_limits limits)
{
    struct explorer *explorer = g_new0(struct explorer, 1);
    explorer->scenario = scenario;
    explorer->clean = clean;
    explorer->limits = limits;
    explorer->frontier = frontier_new();
    explorer->offered = g_ptr_array_new_with_free_func(g_free);
    add_first_faults(explorer);
    return explorer;
}

void explorer_free(struct explorer *explorer)
{
    frontier_free(explorer->frontier);
    g_ptr_array_unref(explorer->offered);
    g_free(explorer);
}

struct job *explorer_next(struct explorer *explorer)
{
    return frontier_next(explorer->frontier);
}

void explorer_extend(struct explorer *explorer, const struct trial_result *trial, const char *rank)
{
    g_autoptr(Schedule) schedule = schedule_of(trial);
    guint depth = schedule->faults->len;
    if (depth == 0 || depth >= explorer->limits.depth || trial->faults_struck < depth)
        return;
    struct offer_rules rules = {
        .scenario = explorer->scenario,
        .faults = explorer->limits.faults,
        .clean = explorer->clean,
        .prune = explorer->limits.prune,
    };
    g_autoptr(GPtrArray) offers = offers_list(trial->history, &rules, &explorer->omissions);
    offers_sort(offers);
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        g_autoptr(GArray) faults = faults_in_tier(offers, schedule_last(schedule), tier);
        frontier_add_batch(explorer->frontier, trial->schedule, faults,
                           rank_new(depth + 1, tier, 0, rank));
    }
}

static void add_abandon(struct explorer *explorer, const struct job *job, struct schedule *schedule)
{
    struct fault *last = schedule_last(schedule);
    if (!job->result->cost_an_answer || last->variant != VARIANT_NONE)
        return;
    last->variant = VARIANT_ABANDON;
    g_autofree char *text = schedule_text(schedule);
    frontier_add(explorer->frontier, text, rank_next_generation(job->rank), 0);
}

/* Returns whether the job's result counts as a trial. */
static bool follow_up(struct explorer *explorer, const struct job *job)
{
    const struct trial_result *trial = job->result;
    g_autoptr(Schedule) schedule = schedule_of(trial);
    bool reached = trial->faults_struck >= schedule->faults->len;
    if (!reached && job->retries < MAX_RETRIES) {
        frontier_add(explorer->frontier, job->schedule, rank_next_generation(job->rank),
                     job->retries + 1);
        return trial_result_verdict(trial) != VERDICT_PASS;
    }
    if (reached)
        add_abandon(explorer, job, schedule);
    if (trial->findings->len == 0)
        explorer_extend(explorer, trial, job->rank);
    return true;
}

struct job *explorer_take(struct explorer *explorer, bool skipping)
{
    for (;;) {
        g_autoptr(Job) job = frontier_take(explorer->frontier, skipping);
        if (!job)
            return NULL;
        if (follow_up(explorer, job))
            return g_steal_pointer(&job);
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
    struct share *share = result->share;
    share->explored = true;
    share->repeats = explorer->omissions.repeats;
    share->pruned = explorer->omissions.pruned;
    lines_replace(share->offered, explorer->offered);
}
