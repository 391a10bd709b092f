/* `crashwindow api` under faults, and on APIs that are built otherwise than the reference. */
#include "../api.h"

SANDBOX_SUITE(apis);

Test(apis, the_reference_passes_all_faults)
{
    crashwindow(PASS, PLANS("practice") "--strict");
    expect_no_output("not tried");
}

Test(apis, a_key_stuck_in_progress)
{
    crashwindow(FAILED, PLANS("flaw-stranded-key") "--profile ietf --faults kill --replicas 1 "
                                                   "--skip twins-at-once");
    expect_output("the key is stuck in progress: its retries still got 503 after 6h\n"
                  "FAIL failure-before-commit\nnot tried twins-at-once\nskipped");
    cr_expect_eq(shell("%s", reported_text("violations.0.replay")), FAILED, "%s", output());
}

Test(apis, an_ietf_api_may_hash_raw_bytes_and_tell_a_twin_to_wait)
{
    crashwindow(PASS, ORDERS("ietf", "") ORDER BEN "--strict --faults duplicate");
    expect_output("201, 409, 201; 1 effect\npass other-content\n422\npass spelt-differently\n422");
}

Test(apis, a_stripe_api_may_save_an_error_and_take_forms_with_their_own_ids)
{
    crashwindow(INCONCLUSIVE, ORDERS("stripe", "own-ids") BEN NO_FAULTS
                "--body 'currency=eur&ref=o1' --strict --save s.yaml");
    expect_output("pass twins-at-once\npass other-content\npass spelt-differently\n"
                  "pass other-caller\npass no-key\npass expiry");
    crashwindow(PASS, "replay s.yaml error@api:before-commit:keys+orders:1");
    expect_output("pass failure-before-commit\n500 x");
}

Test(apis, a_failed_case_without_windows_does_not_hide_what_faults_find)
{
    crashwindow(FAILED, ORDERS("stripe", "blind two-commits") ORDER
                "--faults error --replicas 1 --profile practice --skip twins-at-once");
    expect_output("FAIL lost-answer\nFAIL other-content");
}

Test(apis, advice_warns_and_fails_only_if_strict)
{
    crashwindow(INCONCLUSIVE, ORDERS("ietf", "shared partial") ORDER BEN NO_FAULTS);
    expect_output("warn other-content\nwarn other-caller\nanother `currency`\nshare their keys");
    crashwindow(FAILED, ORDERS("ietf", "shared") ORDER BEN NO_FAULTS "--strict");
    expect_output("FAIL other-caller");
}

Test(apis, a_refusal_counts_only_if_the_request_is_valid)
{
    crashwindow(INCONCLUSIVE, ORDERS("ietf", "") ORDER NO_FAULTS
                "--other-content '{\"currency\": \"x\"}' --other-caller 'Authorization: eve'");
    expect_output("not tried other-content\nnot tried other-caller\n"
                  "refused even with a new key\nthe other caller is not served: 401");
}

Test(apis, credentials_call_for_a_second_caller)
{
    crashwindow(INCONCLUSIVE, ORDERS("stripe", "") ORDER NO_FAULTS "--header 'Authorization: ada'");
    expect_output("not tried other-caller\nthe sample has credentials");
}

Test(apis, a_short_retention_is_wrong_only_against_a_stated_one)
{
    crashwindow(FAILED, ORDERS("stripe", "brief") ORDER NO_FAULTS);
    expect_output("a retry after 23h, within the retention, took effect again");
    crashwindow(INCONCLUSIVE, ORDERS("ietf", "brief") ORDER "--replicas 1 --faults duplicate");
    expect_output("not tried expiry\ngive the API's `retention`");
    crashwindow(PASS,
                ORDERS("ietf", "brief") ORDER "--replicas 1 --faults duplicate --retention 10m");
}

Test(apis, effects_that_come_after_the_answer_are_waited_for)
{
    crashwindow(INCONCLUSIVE, ORDERS("ietf", "queues") ORDER BEN NO_FAULTS "--retention 10m");
    expect_output("pass first-request\npass lost-answer\npass twins-at-once\npass other-content\n"
                  "pass other-caller\npass expiry");
    crashwindow(FAILED, ORDERS("ietf", "queues queues-again") ORDER NO_FAULTS "--retention 10m");
    expect_output("lost-answer: a retry with the same key took effect again");
}

Test(apis, a_late_part_of_an_effect_is_told_from_a_late_repeat)
{
    crashwindow(INCONCLUSIVE, ORDERS("ietf", "follows-up") ORDER NO_FAULTS "--retention 10m");
    expect_output("pass lost-answer\npass twins-at-once\npass other-content\npass expiry");
    crashwindow(FAILED, ORDERS("ietf", "queues-again") ORDER NO_FAULTS "--retention 10m");
    expect_output("FAIL lost-answer");
}

Test(apis, requests_without_a_key_are_not_retries_of_each_other)
{
    crashwindow(FAILED, ORDERS("stripe", "empty-key") ORDER NO_FAULTS);
    expect_output("no-key: a second request without a key was not carried out");
}
