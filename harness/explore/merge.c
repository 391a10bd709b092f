/* Most members merge by the rule in their field. These are the others: the trials, the violations
 * and the clean run, and all that is concluded anew. */
#include "explore/merge.h"
#include "explore/cause.h"
#include "explore/conclusion.h"
#include "explore/shard.h"
#include "explore/shrink.h"
#include "model/result_json.h"

#include <string.h>

enum { MAX_MISSING_LISTED = 20 };

struct merger {
    struct run_result *run;
    char *first_file;
    GPtrArray *files; /* char, by shard modulo shards. NULL where one has not come. */
};

struct merger *merger_new(void)
{
    struct merger *merger = g_new0(struct merger, 1);
    merger->files = g_ptr_array_new_with_free_func(g_free);
    return merger;
}

void merger_free(struct merger *merger)
{
    run_result_free(merger->run);
    g_free(merger->first_file);
    g_ptr_array_unref(merger->files);
    g_free(merger);
}

static bool check_belongs(const struct run_result *first, const struct run_result *run,
                          GError **error)
{
    if (first->shards == 0 || run->shards == 0)
        return FAIL(error, "%s a whole run, not a shard",
                    first->shards ? "the second is" : "the first is");
    if (first->shards != run->shards)
        return FAIL(error, "one is of %u shards, the other of %u", first->shards, run->shards);
    if (first->scenarios->len != run->scenarios->len)
        return FAIL(error, "they have %u and %u scenarios", first->scenarios->len,
                    run->scenarios->len);
    EACH (const struct scenario_result, ours, first->scenarios) {
        const struct scenario_result *theirs = run->scenarios->pdata[ours_index];
        if (g_str_equal(ours->name, theirs->name) &&
            g_str_equal(ours->share->plan, theirs->share->plan))
            continue;
        return FAIL(error, "one ran %s (%s), the other %s (%s)", ours->name, ours->share->plan,
                    theirs->name, theirs->share->plan);
    }
    return true;
}

static struct trial_summary *numbered(const struct scenario_result *result, unsigned number)
{
    return result->trials->pdata[number - 1];
}

static int compare_numbered(const struct scenario_result *result, unsigned a, unsigned b)
{
    return strcmp(numbered(result, a)->rank, numbered(result, b)->rank);
}

/* The worst clean run stands for all, and of equal ones that which was counted. */
static void merge_clean_runs(struct scenario_result *into, struct scenario_result *from,
                             bool counted)
{
    int worse = (int)numbered(from, 1)->verdict - (int)numbered(into, 1)->verdict;
    if (worse < 0 || (worse == 0 && !counted))
        return;
    struct trial_result *clean = into->clean;
    into->clean = from->clean;
    from->clean = clean;
    struct trial_summary *summary = numbered(into, 1);
    into->trials->pdata[0] = from->trials->pdata[0];
    from->trials->pdata[0] = summary;
}

/* Afterwards the violations of `from` count their trials in `into`. */
static void merge_trials(struct scenario_result *into, struct scenario_result *from, bool counted)
{
    if (into->trials->len == 0) {
        trial_result_free(into->clean);
        into->clean = g_steal_pointer(&from->clean);
    } else if (from->trials->len > 0) {
        merge_clean_runs(into, from, counted);
        g_ptr_array_remove_index(from->trials, 0);
        EACH (struct violation, violation, from->violations) {
            violation->first_trial += violation->first_trial > 1 ? into->trials->len - 1 : 0;
            violation->shown_trial += violation->shown_trial > 1 ? into->trials->len - 1 : 0;
        }
    }
    gsize count;
    g_autofree void **trials = g_ptr_array_steal(from->trials, &count);
    for (gsize i = 0; i < count; i++)
        g_ptr_array_add(into->trials, trials[i]);
}

static char *cause_of(const struct violation *violation)
{
    g_autoptr(Schedule) schedule = schedule_of(violation->trial);
    return cause_key(schedule, violation->finding);
}

static struct violation *with_cause_of(const GPtrArray *violations, const struct violation *other)
{
    g_autofree char *wanted = cause_of(other);
    EACH (struct violation, violation, violations) {
        g_autofree char *cause = cause_of(violation);
        if (g_str_equal(cause, wanted))
            return violation;
    }
    return NULL;
}

/* As cause_representative() chooses. */
static bool tells_it_better(const struct scenario_result *result, const struct violation *a,
                            const struct violation *b)
{
    if (a->reproduced != b->reproduced)
        return a->reproduced;
    g_autoptr(Schedule) ours = schedule_of(a->trial);
    g_autoptr(Schedule) theirs = schedule_of(b->trial);
    int order = schedules_compare_simplicity(ours, theirs);
    return (order ? order : compare_numbered(result, a->shown_trial, b->shown_trial)) < 0;
}

/* `other` is left with what is not needed. */
static void merge_violation(struct scenario_result *into, struct violation *kept,
                            struct violation *other)
{
    bool both_clean = kept->first_trial == 1 && other->first_trial == 1;
    unsigned trials = kept->trials + other->trials - both_clean, first = kept->first_trial;
    if (compare_numbered(into, other->first_trial, first) < 0) {
        first = other->first_trial;
        /* Causes that one trial showed first stay in the order that its shard gave them. */
        guint index;
        g_ptr_array_find(into->violations, kept, &index);
        g_ptr_array_add(into->violations, g_ptr_array_steal_index(into->violations, index));
    }
    if (tells_it_better(into, other, kept)) {
        struct violation spare = *kept;
        *kept = *other;
        *other = spare;
    }
    kept->trials = trials;
    kept->first_trial = first;
}

static void merge_scenario(struct scenario_result *into, struct scenario_result *from, bool counted)
{
    merge_trials(into, from, counted);
    while (from->violations->len > 0) {
        struct violation *other = from->violations->pdata[0];
        struct violation *kept = with_cause_of(into->violations, other);
        if (kept) {
            merge_violation(into, kept, other);
            g_ptr_array_remove_index(from->violations, 0);
        } else {
            g_ptr_array_add(into->violations, g_ptr_array_steal_index(from->violations, 0));
        }
    }
    cases_merge(into->cases, from->cases);
    record_merge(scenario_result_fields, into, from);
}

static bool admit(struct merger *merger, const char *file, const struct run_result *run,
                  GError **error)
{
    if (merger->run && !check_belongs(merger->run, run, error)) {
        g_prefix_error(error, "%s and %s are not shards of one run: ", merger->first_file, file);
        return false;
    }
    if (run->shards == 0)
        return true;
    g_ptr_array_set_size(merger->files, (int)run->shards);
    char **slot = (char **)&merger->files->pdata[run->shard % run->shards];
    if (*slot)
        return FAIL(error, "%s and %s are both shard %u of %u%s", *slot, file, run->shard,
                    run->shards, run->shard % run->shards ? "" : " (0 stands for the last)");
    *slot = g_strdup(file);

    return true;
}

bool merger_add(struct merger *merger, const char *file, struct run_result *run, GError **error)
{
    g_autoptr(RunResult) from = run;
    if (!admit(merger, file, from, error))
        return false;
    if (!merger->run) {
        merger->run = g_steal_pointer(&from);
        merger->first_file = g_strdup(file);
        return true;
    }
    EACH (struct scenario_result, into, merger->run->scenarios)
        merge_scenario(into, from->scenarios->pdata[into_index],
                       shard_counts_clean_run(from->shard, from->shards));
    record_merge(run_result_fields, merger->run, from);
    return true;
}

/* NULL if all have come. */
static char *missing_text(const struct merger *merger)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned shards = merger->files->len, missing = 0;
    for (unsigned shard = 1; shard <= shards; shard++) {
        if (merger->files->pdata[shard % shards] || ++missing > MAX_MISSING_LISTED)
            continue;
        g_string_append_printf(list, "%s%u%s", list->len ? ", " : "", shard,
                               shard == shards ? " (or 0)" : "");
    }
    if (missing == 0)
        return NULL;
    return g_strdup_printf("%u of the %u shards %s missing: %s%s", missing, shards,
                           missing == 1 ? "is" : "are", list->str,
                           missing > MAX_MISSING_LISTED ? ", ..." : "");
}

static int compare_ranks(const void *left, const void *right)
{
    return strcmp((*(struct trial_summary *const *)left)->rank,
                  (*(struct trial_summary *const *)right)->rank);
}

static int compare_first_trials(const void *left, const void *right)
{
    return (int)(*(struct violation *const *)left)->first_trial -
           (int)(*(struct violation *const *)right)->first_trial;
}

static void renumber(unsigned *number, void *const *unsorted, GPtrArray *sorted)
{
    guint index;
    g_ptr_array_find(sorted, unsorted[*number - 1], &index);
    *number = index + 1;
}

/* GLib's sort is stable. */
static void put_in_order(struct scenario_result *result)
{
    g_autofree void **unsorted =
        g_memdup2(result->trials->pdata, result->trials->len * sizeof(void *));
    g_ptr_array_sort(result->trials, compare_ranks);
    EACH (struct violation, violation, result->violations) {
        renumber(&violation->first_trial, unsorted, result->trials);
        renumber(&violation->shown_trial, unsorted, result->trials);
    }
    g_ptr_array_sort(result->violations, compare_first_trials);
}

static void conclude_anew(struct scenario_result *result, const char *missing)
{
    struct share *share = result->share;
    put_in_order(result);
    g_ptr_array_set_size(result->windows, 0);
    g_ptr_array_set_size(result->unreached, 0);
    lines_replace(result->reasons, share->reasons);
    lines_replace(result->notes, share->notes);
    if (missing) {
        g_ptr_array_insert(result->reasons, 0, g_strdup(missing));
        share->stopped = true;
        result->depth_completed = 0;
    }
    share->partial = false;
    conclusion_draw(result);
}

struct run_result *merger_finish(struct merger *merger)
{
    struct run_result *run = g_steal_pointer(&merger->run);
    if (run->shards == 0)
        return run;
    g_autofree char *missing = missing_text(merger);
    EACH (struct scenario_result, result, run->scenarios)
        conclude_anew(result, missing);
    run->shard = run->shards = 0;
    return run;
}
