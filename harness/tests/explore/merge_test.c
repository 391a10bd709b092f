/* Shards that a race set apart. Those that agree are tested on real runs. */
#include "explore/conclusion.h"
#include "explore/merge.h"
#include "explore/rank.h"
#include "explore/shard.h"
#include "fixture.h"

#define FIRST "kill@api:before-commit:a:1"
#define SECOND "kill@api:before-commit:a:2"
#define OTHER "kill@api:before-ack:b:1"

static void add_trial(struct scenario_result *result, const char *schedule, unsigned turn,
                      bool reached)
{
    struct trial_summary summary = {.schedule = g_strdup(schedule),
                                    .reached = reached,
                                    .rank = *schedule ? rank_new(1, 1, turn, "") : g_strdup("")};
    g_ptr_array_add(result->trials, g_memdup2(&summary, sizeof summary));
}

/* `offered` is joined by spaces. */
static struct scenario_result *begin_shard(const char *offered)
{
    struct scenario_result *result = scenario_result_new("orders", "orders.yaml");
    result->clean = trial_result_new("");
    result->depth_completed = 1;
    result->share->plan = g_strdup("");
    result->share->partial = result->share->explored = true;
    g_auto(GStrv) schedules = g_strsplit(offered, " ", 0);
    for (char **schedule = schedules; *schedule; schedule++)
        lines_add(result->share->offered, "%s", *schedule);
    add_trial(result, "", 0, true);
    return result;
}

static void fail_last_trial(struct scenario_result *result, bool reproduced)
{
    struct trial_summary *last = result->trials->pdata[result->trials->len - 1];
    last->verdict = VERDICT_FAIL;
    struct violation violation = {.trial = failed_trial(last->schedule, VIOLATION_LOST),
                                  .reproduced = reproduced,
                                  .trials = 1,
                                  .first_trial = result->trials->len,
                                  .shown_trial = result->trials->len};
    violation.finding = finding_copy(violation.trial->findings->pdata[0]);
    g_ptr_array_add(result->violations, g_memdup2(&violation, sizeof violation));
}

/* Takes both. */
static struct scenario_result *merged(struct scenario_result *first, struct scenario_result *second)
{
    g_autoptr(Merger) merger = merger_new();
    for (unsigned shard = 1; shard <= 2; shard++) {
        struct run_result *run = run_result_new();
        run->shard = shard;
        run->shards = 2;
        g_ptr_array_add(run->scenarios, shard == 1 ? first : second);
        conclusion_draw(run->scenarios->pdata[0]);
        cr_assert(merger_add(merger, "r.json", run, NULL));
    }
    g_autoptr(RunResult) run = merger_finish(merger);
    return g_ptr_array_steal_index(run->scenarios, 0);
}

Test(merge, a_step_that_one_shard_missed_and_another_faulted_is_covered)
{
    struct scenario_result *a = begin_shard(FIRST " " SECOND), *b = begin_shard(FIRST " " SECOND);
    add_trial(a, SECOND, 1, false);
    add_trial(b, FIRST, 0, true);
    g_autoptr(ScenarioResult) whole = merged(a, b);
    cr_expect_eq(whole->verdict, VERDICT_PASS);
    expect_lines(whole->unreached, SECOND "\n");
}

Test(merge, a_step_that_its_owner_never_saw_is_no_pass)
{
    struct scenario_result *a = begin_shard(FIRST), *b = begin_shard(FIRST " " OTHER);
    add_trial(a, FIRST, 0, true);
    g_autoptr(ScenarioResult) whole = merged(a, b);
    cr_assert_eq(whole->verdict, VERDICT_INCONCLUSIVE);
    cr_expect(g_str_has_prefix(whole->reasons->pdata[0], "the step \"api ack b\" could not be"));
    expect_lines(whole->unreached, OTHER "\n");
}

Test(merge, a_clean_run_that_failed_in_any_shard_fails_the_whole_and_counts_once)
{
    for (int both = 0; both <= 1; both++) {
        struct scenario_result *a = begin_shard(FIRST), *b = begin_shard(FIRST);
        fail_last_trial(b, false);
        if (both)
            fail_last_trial(a, false);
        g_autoptr(ScenarioResult) whole = merged(a, b);
        cr_assert(whole->verdict == VERDICT_FAIL && whole->trials->len == 1 &&
                  whole->violations->len == 1);
        cr_expect_eq(((struct trial_summary *)whole->trials->pdata[0])->verdict, VERDICT_FAIL);
        cr_expect_eq(((struct violation *)whole->violations->pdata[0])->trials, 1);
    }
}

Test(merge, a_cause_is_told_by_a_schedule_that_recurred_and_dated_by_its_first)
{
    struct scenario_result *a = begin_shard(FIRST " " SECOND), *b = begin_shard(FIRST " " SECOND);
    add_trial(a, SECOND, 1, true);
    fail_last_trial(a, true);
    add_trial(b, FIRST, 0, true);
    fail_last_trial(b, false);
    g_autoptr(ScenarioResult) whole = merged(a, b);
    cr_assert_eq(whole->violations->len, 1);
    const struct violation *violation = whole->violations->pdata[0];
    cr_expect_str_eq(violation->trial->schedule, SECOND);
    cr_expect(violation->trials == 2 && violation->first_trial == 2 && violation->shown_trial == 3);
}

Test(merge, a_shard_leaves_an_expectation_to_others_only_if_they_have_faults_to_try)
{
    g_autoptr(ScenarioResult) idle = begin_shard(FIRST);
    g_autoptr(ScenarioResult) windowless = begin_shard("");
    idle->expected_violation = g_strdup("lost");
    windowless->expected_violation = g_strdup("lost");
    conclusion_draw(idle);
    conclusion_draw(windowless);
    cr_expect_eq(idle->verdict, VERDICT_PASS);
    cr_expect_eq(windowless->verdict, VERDICT_INCONCLUSIVE);
}

Test(merge, each_fault_has_one_owner_and_the_shares_are_even)
{
    enum { SHARDS = 7, EACH_GETS = 200 };
    unsigned shares[SHARDS] = {0};
    for (unsigned n = 1; n <= SHARDS * EACH_GETS; n++) {
        g_autofree char *fault = g_strdup_printf("kill@api:before-commit:a:%u", n);
        unsigned owners = 0;
        for (unsigned shard = 0; shard < SHARDS; shard++) {
            owners += shard_owns(shard, SHARDS, "orders", fault);
            shares[shard] += shard_owns(shard, SHARDS, "orders", fault);
        }
        cr_assert_eq(owners, 1);
        cr_assert_eq(shard_owns(0, SHARDS, "orders", fault),
                     shard_owns(SHARDS, SHARDS, "orders", fault));
    }
    for (unsigned shard = 0; shard < SHARDS; shard++)
        cr_expect(shares[shard] > EACH_GETS * 3 / 4 && shares[shard] < EACH_GETS * 5 / 4);
}
