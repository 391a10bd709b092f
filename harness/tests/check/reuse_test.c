/* What each profile makes of a key that comes again in another form, from someone else, late, or
 * not at all. */
#include "check/contract/contract.h"

#include "fixture.h"

static struct check_spec check = {.name = "c"};
static struct idempotent_spec spec;
static struct docket docket = {.check = &check, .spec = &spec, .unit = 1};
static GPtrArray *lists; /* GPtrArray */

static GPtrArray *list_new(void)
{
    g_ptr_array_add(lists, g_ptr_array_new());
    return lists->pdata[lists->len - 1];
}

static void open_docket(void)
{
    fixture_open();
    lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    spec.request.receipt = list_new();
    docket.result = result;
}

static void close_docket(void)
{
    g_ptr_array_unref(lists);
    fixture_close();
}

TestSuite(reuse, .init = open_docket, .fini = close_docket);

static const struct docket *under(enum profile_name profile)
{
    spec.profile = profile;
    docket.profile = &profiles[profile];
    return &docket;
}

static struct response *with_tries(struct response *response)
{
    GPtrArray *tries = list_new();
    g_ptr_array_add(tries, (void *)response->last);
    response->tries = tries;
    return response;
}

#define PRACTICE under(PROFILE_PRACTICE)
#define IETF under(PROFILE_IETF)
#define STRIPE under(PROFILE_STRIPE)
#define ANSWER(code, body) (&(struct answer){.status = (code), .response = json_of(body)})
#define GOT(code, body, effects)                                                                   \
    with_tries(&(struct response){.last = ANSWER(code, body), .rise = (effects)})
#define FIRST ANSWER(201, "{'id': 1}")
#define REPLAYED GOT(201, "{'id': 1}", 0)
#define DONE_ANEW GOT(201, "{'id': 2}", 1)
#define REFUSED(code) GOT(code, "{}", 0)

/* The case's status, or the kind of its violation, or "open" if there is no ruling yet. */
static const char *take_ruling(void)
{
    const char *ruling = "open";
    EACH (const struct case_result, row, result->cases)
        ruling = case_status_names[row->status];
    cr_expect_eq(result->findings->len, g_str_equal(ruling, "fail"));
    EACH (const struct finding, finding, result->findings)
        ruling = violation_kind_names[finding->kind];
    g_ptr_array_set_size(result->cases, 0);
    g_ptr_array_set_size(result->findings, 0);
    return ruling;
}

#define EXPECT(call, ruling) cr_expect(g_str_equal((call, take_ruling()), ruling), #call)

Test(reuse, other_content_must_be_refused)
{
    EXPECT(judge_other_content(PRACTICE, REFUSED(409), "a", DEMAND_REQUIRED), "pass");
    EXPECT(judge_other_content(PRACTICE, REFUSED(422), "a", DEMAND_REQUIRED), "warn");
    EXPECT(judge_other_content(STRIPE, REFUSED(422), "a", DEMAND_REQUIRED), "pass");
    EXPECT(judge_other_content(IETF, DONE_ANEW, "a", DEMAND_ADVISED), "duplicate-effect");
    EXPECT(judge_other_content(IETF, REPLAYED, "a", DEMAND_REQUIRED), "receipt");
    EXPECT(judge_other_content(IETF, REPLAYED, "a", DEMAND_ADVISED), "warn");
    EXPECT(judge_other_content(STRIPE, REFUSED(500), "a", DEMAND_ADVISED), "receipt");
    EXPECT(judge_other_content(STRIPE, REFUSED(429), "a", DEMAND_ADVISED), "receipt");
}

Test(reuse, strictness_makes_advice_binding)
{
    spec.strict = true;
    EXPECT(judge_other_content(PRACTICE, REFUSED(422), "a", DEMAND_REQUIRED), "receipt");
    EXPECT(judge_spelling(IETF, FIRST, REFUSED(422), SPELLING_NUMBERS), "pass");
}

Test(reuse, another_spelling_gets_the_stored_answer)
{
    EXPECT(judge_spelling(PRACTICE, FIRST, REPLAYED, SPELLING_LAYOUT), "pass");
    EXPECT(judge_spelling(PRACTICE, FIRST, REFUSED(409), SPELLING_LAYOUT), "receipt");
    EXPECT(judge_spelling(PRACTICE, FIRST, REFUSED(409), SPELLING_NUMBERS), "warn");
    EXPECT(judge_spelling(IETF, FIRST, REFUSED(422), SPELLING_LAYOUT), "pass");
    EXPECT(judge_spelling(IETF, FIRST, DONE_ANEW, SPELLING_LAYOUT), "duplicate-effect");
    EXPECT(judge_spelling(IETF, FIRST, GOT(201, "{'id': 2}", 0), SPELLING_LAYOUT), "receipt");
    EXPECT(judge_spelling(IETF, FIRST, REFUSED(500), SPELLING_LAYOUT), "receipt");
}

Test(reuse, another_caller_has_its_own_keys)
{
    EXPECT(judge_other_caller(PRACTICE, DONE_ANEW, DONE_ANEW), "open");
    EXPECT(judge_other_caller(PRACTICE, REPLAYED, DONE_ANEW), "lost");
    EXPECT(judge_other_caller(PRACTICE, REPLAYED, REFUSED(403)), "lost");
    EXPECT(judge_other_caller(PRACTICE, REFUSED(409), DONE_ANEW), "lost");
    EXPECT(judge_other_caller(IETF, REPLAYED, DONE_ANEW), "warn");
    EXPECT(judge_other_caller(PRACTICE, REFUSED(401), REFUSED(401)), "not-tried");
    cr_expect_eq(trial_result_verdict(result), VERDICT_INCONCLUSIVE);
}

Test(reuse, a_request_without_a_key_is_refused_or_done_anew)
{
    EXPECT(judge_no_key(PRACTICE, REFUSED(400), NULL, true), "pass");
    EXPECT(judge_no_key(PRACTICE, REFUSED(422), NULL, true), "warn");
    EXPECT(judge_no_key(STRIPE, REFUSED(400), NULL, true), "warn");
    EXPECT(judge_no_key(PRACTICE, GOT(400, "{}", 1), NULL, true), "phantom");
    EXPECT(judge_no_key(PRACTICE, REPLAYED, NULL, true), "lost");
    EXPECT(judge_no_key(STRIPE, DONE_ANEW, DONE_ANEW, false), "pass");
    EXPECT(judge_no_key(PRACTICE, DONE_ANEW, DONE_ANEW, false), "warn");
    EXPECT(judge_no_key(STRIPE, DONE_ANEW, REPLAYED, false), "lost");
    EXPECT(judge_no_key(STRIPE, DONE_ANEW, REPLAYED, true), "warn");
}

Test(reuse, an_expired_key_is_replayed_or_done_anew)
{
    EXPECT(judge_expired(PRACTICE, FIRST, REPLAYED, "23h", true), "pass");
    EXPECT(judge_expired(PRACTICE, FIRST, DONE_ANEW, "23h", true), "pass");
    EXPECT(judge_expired(IETF, FIRST, REFUSED(422), "23h", true), "pass");
    EXPECT(judge_expired(IETF, FIRST, REFUSED(409), "23h", true), "warn");
    EXPECT(judge_expired(STRIPE, FIRST, REFUSED(422), "23h", true), "warn");
    EXPECT(judge_expired(STRIPE, FIRST, REFUSED(409), "23h", false), "pass");
    EXPECT(judge_expired(PRACTICE, FIRST, GOT(201, "{'id': 2}", 0), "23h", true), "receipt");
}
