/* What each profile makes of the tries of one operation. */
#include "check/contract/contract.h"

#include "fixture.h"

TestSuite(contract, .init = fixture_open, .fini = fixture_close);

static struct request_spec request;

#define TRY(code, body, ...)                                                                       \
    (&(struct answer){                                                                             \
        .request = &request, .status = (code), .response = json_of(body), __VA_ARGS__})
#define NO_ANSWER (&(struct answer){.request = &request})
#define JUDGE(profile, rise, serving, ...)                                                         \
    judge(profile, rise, serving, (struct answer *[]){__VA_ARGS__, NULL})

/* "pass", or the sentence that it fails with. A fault has struck. */
static const char *judge(enum profile_name profile, int64_t rise, bool serving,
                         struct answer **answers)
{
    g_autoptr(GPtrArray) receipt = g_ptr_array_new();
    g_autoptr(GPtrArray) tries = g_ptr_array_new();
    for (; *answers; answers++)
        g_ptr_array_add(tries, *answers);
    struct idempotent_spec spec = {.profile = profile, .request.receipt = receipt};
    struct docket docket = {.check = &(struct check_spec){.name = "c"},
                            .spec = &spec,
                            .profile = &profiles[profile],
                            .result = result,
                            .subject = API_LOST_ANSWER,
                            .fault = "kill",
                            .unit = 2,
                            .horizon_us = HOUR_US};
    struct response response = {tries, answers[-1], rise, !answers[-1]->final};
    g_ptr_array_set_size(result->findings, 0);
    return judge_operation(&docket, &response, serving) ? "pass" : first_finding()->message;
}

static void expect(const char *ruling, const char *part)
{
    cr_expect(strstr(ruling, part), "\"%s\" lacks \"%s\"", ruling, part);
}

Test(contract, an_operation_raises_the_count_by_just_what_the_first_one_did)
{
    expect(JUDGE(PROFILE_IETF, 2, true, TRY(201, "{}", .final = true)), "pass");
    expect(JUDGE(PROFILE_IETF, 3, true, TRY(201, "{}", .final = true)), "took effect again");
    expect(JUDGE(PROFILE_IETF, 1, true, TRY(201, "{}", .final = true)), "effect is incomplete");
    expect(JUDGE(PROFILE_IETF, 0, true, TRY(201, "{}", .final = true)), "effect is missing");
}

Test(contract, an_error_may_be_saved_only_where_the_profile_says_so)
{
    expect(JUDGE(PROFILE_STRIPE, 0, true, TRY(500, "{}"), TRY(500, "{}")), "pass");
    expect(JUDGE(PROFILE_IETF, 2, true, TRY(500, "{}"), TRY(500, "{}")), "pass");
    expect(JUDGE(PROFILE_PRACTICE, 0, true, TRY(500, "{}"), TRY(500, "{}")), "stuck on an error");
}

Test(contract, a_stuck_key_or_a_dead_api_does_not_pass_for_a_saved_error)
{
    expect(JUDGE(PROFILE_STRIPE, 0, true, NO_ANSWER, TRY(503, "{}")), "stuck in progress");
    expect(JUDGE(PROFILE_STRIPE, 0, true, TRY(409, "{}"), TRY(409, "{}")), "stuck in progress");
    expect(JUDGE(PROFILE_STRIPE, 0, false, TRY(500, "{}"), TRY(500, "{}")), "did not recover");
    expect(JUDGE(PROFILE_STRIPE, 2, true, TRY(201, "{}", .withheld = true), TRY(500, "{}")),
           "never heard that it had taken effect");
}

Test(contract, a_refusal_that_only_retries_get_is_no_saved_error)
{
    expect(JUDGE(PROFILE_STRIPE, 0, true, TRY(402, "{}", .final = true),
                 TRY(402, "{}", .final = true)),
           "pass");
    expect(JUDGE(PROFILE_STRIPE, 0, true, NO_ANSWER, TRY(400, "{}", .final = true)),
           "could not be completed");
}

Test(contract, a_request_that_took_effect_is_never_refused)
{
    expect(JUDGE(PROFILE_IETF, 2, true, NO_ANSWER, TRY(422, "{}", .final = true)),
           "took effect, but a try with its key was refused");
}

Test(contract, a_replay_may_mark_itself_unless_it_must_be_verbatim)
{
    struct answer *first = TRY(201, "{'id': 1, 'replayed': false}", .withheld = true);
    struct answer *marked = TRY(200, "{'replayed': true, 'id': 1.0, 'at': 5}", .final = true);
    expect(JUDGE(PROFILE_PRACTICE, 2, true, first, marked), "pass");
    expect(JUDGE(PROFILE_STRIPE, 2, true, first, marked), "the status was 201, then 200");
    expect(JUDGE(PROFILE_PRACTICE, 2, true, first, TRY(201, "{'id': 2}", .final = true)),
           "`id` was 1, then 2");
    expect(JUDGE(PROFILE_PRACTICE, 2, true, first, TRY(201, "{}", .final = true)),
           "`id` was 1, then missing");
    expect(JUDGE(PROFILE_PRACTICE, 2, true, TRY(201, "{'paid': true}"),
                 TRY(201, "{'paid': false}", .final = true)),
           "`paid` was true, then false");
}
