/* `crashwindow api` passes the reference, and names the one mistake of each flaw. */
#include "api.h"

SANDBOX_SUITE(api);

Test(api, the_reference_passes_every_case_and_so_does_its_saved_scenario)
{
    crashwindow(PASS, PLANS("practice") "--faults error --strict --save ci/api.yaml");
    expect_output("case required observed\npass first-request\npass lost-answer\n"
                  "pass failure-before-commit\npass twins-at-once\n"
                  "pass other-content refused (409 advised), no effect 409; no effect\n"
                  "pass spelt-differently\npass other-caller\npass no-key\n"
                  "pass expiry kept until then; may be done anew after kept at 23h; later 201; 1");
    cr_expect_str_eq(reported_text("cases.2.name"), "failure-before-commit");
    cr_expect_str_eq(reported_text("cases.2.status"), "pass");
    cr_expect_gt(reported_number("cases.2.faulted_trials"), 0);
    g_autofree char *summary = read_file("crashwindow-out/summary.md");
    cr_expect(strstr(summary, "409; no effect"), "%s", summary);

    crashwindow(PASS, "replay ci/api.yaml clean");
    expect_output("not tried failure-before-commit\npass expiry");
}

static void expect_only(const char *kind, const char *sentence)
{
    cr_expect_eq(json_array_size(reported("violations")), 1, "%s", output());
    cr_expect_str_eq(reported_text("violations.0.kind"), kind);
    expect_output(sentence);
}

Test(api, no_fingerprint)
{
    crashwindow(FAILED, PLANS("flaw-no-fingerprint") NO_FAULTS);
    expect_only("receipt", "another `student` was answered 201\nwithout a fingerprint");
}

Test(api, a_fingerprint_of_raw_bytes)
{
    crashwindow(FAILED, PLANS("flaw-raw-fingerprint") NO_FAULTS);
    expect_only("receipt", "refused with 409: the fingerprint is of the raw bytes");
}

Test(api, a_fingerprint_without_the_path_and_calls_that_are_not_counted)
{
    crashwindow(FAILED, ORDERS("stripe", "") ORDER NO_FAULTS "--path /shops/1/orders --sink bank");
    expect_only("receipt", "the same key at /shops/2/orders was answered 201\n"
                           "`effects` does not count the calls to bank");
}

Test(api, a_key_shared_between_callers)
{
    crashwindow(FAILED, PLANS("flaw-shared-key") NO_FAULTS);
    expect_only("lost", "callers share their keys");
}

Test(api, check_then_insert)
{
    crashwindow(FAILED, PLANS("flaw-key-check-then-act"));
    expect_only("duplicate-effect", "two overlapping requests with one key both took effect");
}

Test(api, an_api_that_does_nothing_fails_and_its_other_cases_are_not_tried)
{
    crashwindow(FAILED, ORDERS("stripe", "idle") ORDER "--replicas 1");
    expect_only("lost", "the count of `effects` did not rise\nnot tried lost-answer");
    expect_no_output(" pass ");
}

Test(api, mistakes_in_the_options_name_their_cause)
{
    crashwindow(MISTAKE, "api --run true --effects q");
    expect_output("--path is missing");
    crashwindow(MISTAKE, "api --run true --path /");
    expect_output("--effects is missing");
    crashwindow(MISTAKE, "api --run true --path / --effects q --profile strip");
    expect_output("did you mean \"stripe\"");
    crashwindow(MISTAKE, "api --run true --path / --effects q --json @gone.json");
    expect_output("gone.json");
    crashwindow(MISTAKE, "api --run true --path / --effects q --key-member k "
                         "--json '{\"k\":\"a\",\"n\":1}' --other-content '{\"k\":\"b\",\"n\":1}'");
    expect_output("other_content: it is the same as the sample's");
    crashwindow(MISTAKE, PLANS("practice") "--effects 'SELECT id FROM plans'");
    expect_output("effects: expected one whole number");
}
