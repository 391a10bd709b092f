/* `progress` and `receipts`, which judge what the client was told. */
#include "fixture.h"

static GPtrArray *answers;
static struct request_spec save, other;

static struct request_spec request_named(char *name)
{
    return (struct request_spec){.name = name,
                                 .expect = g_array_new(false, false, sizeof(int)),
                                 .receipt = g_ptr_array_new()};
}

static void open_requests(void)
{
    fixture_open();
    answers = g_ptr_array_new_with_free_func(g_free);
    save = request_named("save");
    other = request_named("other");
}

static void close_requests(void)
{
    g_array_unref(save.expect);
    g_array_unref(other.expect);
    g_ptr_array_unref(save.receipt);
    g_ptr_array_unref(other.receipt);
    g_ptr_array_unref(answers);
    fixture_close();
}

TestSuite(progress, .init = open_requests, .fini = close_requests);
TestSuite(receipts, .init = open_requests, .fini = close_requests);

static void add(struct answer answer)
{
    if (!answer.request)
        answer.request = &save;
    g_ptr_array_add(answers, g_memdup2(&answer, sizeof answer));
}

static void judge_progress(const char *pending, const char *parked, size_t parked_when_clean)
{
    struct leftovers leftovers = {rows_of(pending), rows_of(parked), parked_when_clean,
                                  .backlog = 3, .horizon_us = 6 * HOUR_US};
    check_progress(answers, &leftovers, result);
}

static void expect_receipts(const char *findings)
{
    check_receipts(answers, result);
    expect_findings(findings);
}

Test(progress, a_backlog_alone_is_no_violation)
{
    add((struct answer){.status = 201, .final = true});
    judge_progress("", "", 0);
    expect_findings("");
}

Test(progress, a_request_that_still_retries_is_stuck)
{
    add((struct answer){.status = 409, .unanswered = true});
    judge_progress("", "", 0);
    expect_findings("stuck: request \"save\" has no final answer after 6h (its last try got 409)");
}

Test(progress, pending_work_is_stuck)
{
    judge_progress("o1 o2", "", 0);
    expect_findings("stuck: o1 is still pending after 6h (2 rows pending)");
    cr_expect_str_eq(first_finding()->check, "progress");
}

Test(progress, parking_as_much_as_the_clean_run_is_allowed)
{
    judge_progress("", "poison", 1);
    expect_findings("");
}

Test(progress, parking_more_than_the_clean_run_is_not)
{
    judge_progress("", "poison o1", 1);
    expect_findings("parked: 2 rows parked, against 1 in the clean run");
}

Test(receipts, only_the_final_answer_must_meet_expect)
{
    add((struct answer){.status = 503});
    add((struct answer){.status = 204, .final = true});
    expect_receipts("");
}

Test(receipts, without_expect_the_final_answer_must_be_a_success)
{
    add((struct answer){.status = 400, .final = true, .response = json_of("{'error': 'no'}")});
    expect_receipts("receipt: request \"save\" was answered 400, not 2xx ({\"error\":\"no\"})");
}

Test(receipts, another_success_does_not_meet_expect)
{
    g_array_append_vals(save.expect, (int[]){201, 422}, 2);
    add((struct answer){.status = 422, .final = true});
    add((struct answer){.status = 200, .final = true});
    expect_receipts("receipt: request \"save\" was answered 200, not 201 or 422 (no body)");
}

Test(receipts, expect_lapses_after_an_abandon)
{
    add((struct answer){.status = 404, .final = true, .after_abandon = true});
    expect_receipts("");
}

Test(receipts, a_withheld_receipt_must_agree_with_the_final_one)
{
    g_ptr_array_add(save.receipt, "plan.id");
    add((struct answer){
        .status = 201, .withheld = true, .response = json_of("{'plan': {'id': 1}}")});
    add((struct answer){.status = 201, .final = true, .response = json_of("{'plan': {'id': 2}}")});
    expect_receipts("receipt: request \"save\" got two receipts: `plan.id` was 1, then 2");
}

Test(receipts, refusals_other_names_and_unlisted_members_may_differ)
{
    g_ptr_array_add(save.receipt, "id");
    g_ptr_array_add(other.receipt, "id");
    add((struct answer){.status = 201, .response = json_of("{'id': 'a', 'at': 1}")});
    add((struct answer){.status = 409, .response = json_of("{'id': 'b'}")});
    add((struct answer){.status = 200, .response = json_of("{'id': 'a', 'at': 2}")});
    add((struct answer){.request = &other, .status = 201, .response = json_of("{'id': 'c'}")});
    expect_receipts("");
}

Test(receipts, one_request_binds_the_others_of_its_name)
{
    other.name = "save";
    g_ptr_array_add(other.receipt, "id");
    add((struct answer){.status = 201, .response = json_of("{'id': 'a'}")});
    add((struct answer){.request = &other, .status = 201, .response = json_of("{'id': 'b'}")});
    expect_receipts("receipt: request \"save\" got two receipts: `id` was a, then b");
}

Test(receipts, lacking_a_member_twice_is_not_agreement)
{
    g_ptr_array_add(save.receipt, "id");
    add((struct answer){.status = 201, .response = json_of("{}")});
    add((struct answer){.status = 201, .response = json_of("{}")});
    expect_receipts("receipt: request \"save\" was answered 201 without `id` ({})");
}
