/* The `delivery` check. */
#include "fixture.h"

TestSuite(delivery, .init = fixture_open, .fini = fixture_close);

/* Rows as for rows_of(); absent ones are empty. */
struct given {
    const char *expected, *attempts, *effects, *pending, *parked;
    size_t backlog, parked_when_clean;
    enum promise promise;
    bool ordered, duplicates_only, clean_run;
};

static bool try_judge(struct given given, GError **error)
{
    struct check_spec check = {.name = "mail",
                               .delivery = {.promise = given.promise, .ordered = given.ordered}};
    struct delivery_rows rows = {
        .expected = rows_of(given.expected ? given.expected : ""),
        .attempts = given.attempts ? rows_of(given.attempts) : NULL,
        .effects = rows_of(given.effects ? given.effects : ""),
        .duplicates_only = given.duplicates_only,
        .clean_run = given.clean_run,
    };
    struct leftovers leftovers = {
        .pending = rows_of(given.pending ? given.pending : ""),
        .parked = rows_of(given.parked ? given.parked : ""),
        .parked_when_clean = given.parked_when_clean,
        .backlog = given.backlog,
        .horizon_us = 6 * HOUR_US,
    };
    return check_delivery(&check, &rows, &leftovers, result, error);
}

static const struct counts *judge(struct given given)
{
    cr_assert(try_judge(given, NULL));
    cr_assert_eq(result->counts->len, 1);
    return result->counts->pdata[0];
}

Test(delivery, repeated_attempts_are_counted_and_allowed)
{
    const struct counts *counts =
        judge((struct given){.expected = "a b b", .attempts = "a a a b b", .effects = "b a"});
    expect_findings("");
    cr_expect(counts->expected == 2 && counts->attempts == 5 && counts->effects == 2);
    cr_expect(counts->duplicate_attempts == 3 && counts->duplicate_effects == 0);
}

Test(delivery, a_second_effect_is_a_duplicate)
{
    const struct counts *counts = judge((struct given){.expected = "a b", .effects = "a b b"});
    expect_findings("duplicate-effect: b took effect twice (2 attempts, 2 effects)");
    cr_expect_str_eq(first_finding()->subject, "b");
    cr_expect_eq(counts->duplicate_effects, 1);
}

Test(delivery, a_duplicate_does_not_make_up_for_a_loss)
{
    judge((struct given){.expected = "a b", .effects = "a a", .promise = PROMISE_AT_LEAST_ONCE});
    expect_findings("lost: b was lost (0 attempts, 0 effects)");
}

Test(delivery, an_attempt_is_not_an_effect)
{
    cr_expect_eq(judge((struct given){.expected = "a b c", .attempts = "a"})->lost, 3);
    expect_findings("lost: a was lost (1 attempt, 0 effects), and 2 more like it");
}

Test(delivery, at_most_once_allows_a_loss_but_no_duplicate)
{
    judge((struct given){.expected = "a b", .effects = "a a a", .promise = PROMISE_AT_MOST_ONCE});
    expect_findings("duplicate-effect: a took effect 3 times (3 attempts, 3 effects)");
}

Test(delivery, no_promise_allows_a_phantom)
{
    for (enum promise promise = 0; promise <= PROMISE_AT_MOST_ONCE; promise++) {
        g_ptr_array_set_size(result->findings, 0);
        cr_assert(
            try_judge((struct given){.expected = "a", .effects = "a x", .promise = promise}, NULL));
        expect_findings("phantom: x took effect but was never expected (1 attempt, 1 effect)");
    }
}

Test(delivery, an_unexpected_attempt_is_no_phantom)
{
    cr_expect_eq(judge((struct given){.expected = "a", .attempts = "a x", .effects = "a"})->phantom,
                 0);
    expect_findings("");
}

Test(delivery, after_an_abandon_only_duplicates_count)
{
    const struct counts *counts =
        judge((struct given){.expected = "a", .effects = "x x", .duplicates_only = true});
    expect_findings("duplicate-effect: x took effect twice (2 attempts, 2 effects)");
    cr_expect(counts->lost == 0 && counts->phantom == 0);
}

Test(delivery, a_pending_id_is_stuck_and_only_the_rest_is_lost)
{
    cr_expect_eq(judge((struct given){.expected = "a b", .pending = "7,b"})->lost, 1);
    expect_findings("lost: a was lost (0 attempts, 0 effects)\n"
                    "stuck: b is still owed after 6h (0 attempts, 0 effects)");
}

Test(delivery, leftovers_without_ids_account_for_as_many_as_they_are)
{
    struct given given = {.expected = "a b c d", .pending = "7", .backlog = 1, .parked = "9"};
    cr_expect_eq(judge(given)->lost, 1);
    expect_findings("lost: d was lost (0 attempts, 0 effects)\n"
                    "stuck: a is still owed after 6h (0 attempts, 0 effects), and 1 more like it\n"
                    "parked: c was parked and never took effect (0 attempts, 0 effects)");
}

Test(delivery, a_pending_row_of_one_id_does_not_excuse_another)
{
    judge((struct given){.expected = "a b", .effects = "a", .pending = "a"});
    expect_findings("lost: b was lost (0 attempts, 0 effects)");
}

Test(delivery, what_the_clean_run_parked_excuses_nothing)
{
    judge((struct given){.expected = "a", .parked = "poison", .parked_when_clean = 1});
    expect_findings("lost: a was lost (0 attempts, 0 effects)");
}

Test(delivery, null_ids_never_match)
{
    judge((struct given){.expected = "NULL", .effects = "NULL"});
    expect_findings("lost: NULL was lost (0 attempts, 0 effects)\n"
                    "phantom: NULL took effect but was never expected (1 attempt, 1 effect)");
}

Test(delivery, a_null_id_in_the_clean_run_names_its_query)
{
    g_autoptr(GError) error = NULL;
    cr_assert_not(
        try_judge((struct given){.expected = "a", .effects = "NULL", .clean_run = true}, &error));
    cr_expect(g_str_has_prefix(error->message, "check \"mail\": `effects` returned a NULL id"));
}

Test(delivery, an_extra_column_is_the_scenarios_mistake)
{
    g_autoptr(GError) error = NULL;
    cr_assert_not(try_judge((struct given){.expected = "a,1"}, &error));
    cr_expect_str_eq(error->message,
                     "check \"mail\": `expected` returned 2 columns; expected one, the id");
}

Test(delivery, a_clean_run_that_expects_nothing_is_inconclusive)
{
    judge((struct given){.clean_run = true});
    cr_expect_eq(trial_result_verdict(result), VERDICT_INCONCLUSIVE);
}

Test(delivery, a_faulted_trial_may_expect_nothing)
{
    judge((struct given){.clean_run = false});
    cr_expect_eq(trial_result_verdict(result), VERDICT_PASS);
}

Test(delivery, order_is_judged_on_first_effects)
{
    judge((struct given){.expected = "1,x 2,x",
                         .effects = "2,x 1,x 2,x",
                         .ordered = true,
                         .promise = PROMISE_AT_LEAST_ONCE});
    expect_findings("out-of-order: 1 of x took effect after 2, which should have followed it "
                    "(1 attempt, 1 effect)");
}

Test(delivery, a_late_duplicate_is_not_out_of_order)
{
    judge((struct given){.expected = "1,x 2,x",
                         .effects = "1,x 2,x 1,x",
                         .ordered = true,
                         .promise = PROMISE_AT_LEAST_ONCE});
    expect_findings("");
}

Test(delivery, aggregates_may_interleave_and_share_ids)
{
    judge((struct given){
        .expected = "1,x 2,x 1,y 2,y", .effects = "1,y 1,x 2,y 2,x", .ordered = true});
    expect_findings("");
}

Test(delivery, a_missing_event_is_lost_and_not_out_of_order)
{
    judge((struct given){.expected = "1,x 2,x 3,x", .effects = "1,x 3,x", .ordered = true});
    expect_findings("lost: 2 of x was lost (0 attempts, 0 effects)");
}
