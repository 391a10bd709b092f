/* An `idempotent` check, and the requests that are made from its sample. */
#include "scenario/idempotent.h"

#include "folder.h"

FOLDER_SUITE(idempotent);

#define CHECK(request, keys)                                                                       \
    API "checks: {c: {idempotent: {request: {to: api, path: /, " request "}, effects: q, " keys    \
        "}}}\n"
#define FORM(text) "headers: {Content-Type: application/x-www-form-urlencoded}, body: '" text "'"

static const struct check_spec *check_of(const char *yaml)
{
    return load(yaml)->checks->pdata[0];
}

static void expect_body(const struct check_spec *check, struct rewrite rewrite, const char *body)
{
    g_autofree char *written = content_write(&check->idempotent->content, rewrite);
    cr_expect_str_eq(written, body);
}

Test(idempotent, a_value_that_is_counted_up_keeps_its_shape)
{
    static const char *const rows[][2] = {
        {"o1", "o2"},
        {"o9", "p0"},
        {"99", "100"},
        {"-9", "-10"},
        {"9.99", "10.00"},
        {"", "1"},
        {"日本", "1日本"},
        {"ada@example.org", "adb@example.org"},
        {"\"0-ff\"", "\"1-aa\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *counted = text_count_up(rows[i][0], 1);
        cr_expect_str_eq(counted, rows[i][1]);
    }
}

Test(idempotent, json_is_changed_one_member_at_a_time_the_outermost_first)
{
    const struct check_spec *check =
        check_of(CHECK("json: {a: [{b: 10.50}], c: null, d: true, e: 1e3, f: '${api.url}'}", ""));
    cr_assert_eq(check->idempotent->content.names->len, 3);
    cr_expect_str_eq(check->idempotent->content.names->pdata[2], "a.0.b");
    expect_body(check, (struct rewrite){.changed = MEMBER_BIT(2)},
                "{\"a\":[{\"b\":10.51}],\"c\":null,\"d\":true,\"e\":1e3,\"f\":\"${api.url}\"}");
    expect_body(check, (struct rewrite){.changed = MEMBER_BIT(0) | MEMBER_BIT(1)},
                "{\"a\":[{\"b\":10.50}],\"c\":null,\"d\":false,\"e\":2e3,\"f\":\"${api.url}\"}");
}

Test(idempotent, another_spelling_keeps_the_values_and_the_order_of_lists)
{
    const struct check_spec *check = check_of(CHECK("json: {a: [1, 2.5], b: 'x\"é', c: é}", ""));
    expect_body(check, (struct rewrite){.spelling = SPELLING_LAYOUT},
                "{\"c\" : \"é\",\"b\" : \"\\u0078\\\"é\",\"a\" : [1,2.5 ] }");
    expect_body(check, (struct rewrite){.spelling = SPELLING_NUMBERS},
                "{\"a\":[1.0,2.50],\"b\":\"x\\\"é\",\"c\":\"é\"}");
    expect_body(check_of(CHECK(FORM("a=x+y&b=%26"), "")),
                (struct rewrite){.spelling = SPELLING_LAYOUT}, "b=%26&a=%78%20y");
    expect_body(check_of(CHECK(FORM("a=1&a=2"), "")), (struct rewrite){.spelling = SPELLING_LAYOUT},
                "a=%31&a=%32");
}

Test(idempotent, a_request_has_its_own_key_in_the_samples_shape)
{
    const struct check_spec *check =
        check_of(CHECK("headers: {authorization: ada, x-key: key-0000}",
                       "key_header: X-Key, other_caller: {Authorization: ben}"));
    struct entry *entry =
        derived_entry_new(check, "n", (struct variation){.key = 3, .other_caller = true});
    cr_expect_str_eq(entry->request.method, "POST");
    cr_assert_eq(entry->request.headers->len, 2);
    expect_pair(entry->request.headers, 0, "Authorization", "ben");
    expect_pair(entry->request.headers, 1, "X-Key", "key-0002");
    derived_entry_free(entry);
}

static void expect_derived(const struct check_spec *check, struct variation variation,
                           const char *body)
{
    struct entry *entry = derived_entry_new(check, "n", variation);
    cr_expect_str_eq(entry->request.body, body);
    cr_expect_eq(entry->request.headers->len, 1, "only the type");
    derived_entry_free(entry);
}

Test(idempotent, a_key_in_the_body_is_no_part_of_the_content)
{
    const struct check_spec *check = check_of(
        CHECK("json: {m: {k: k1}, n: 1}", "key_member: m.k, other_content: {n: 7, m: {k: x}}"));
    cr_expect_eq(check->idempotent->content.members->len, 1);
    expect_derived(check, (struct variation){.key = 3, .rewrite.changed = 1},
                   "{\"m\":{\"k\":\"k3\"},\"n\":2}");
    expect_derived(check, (struct variation){.key = 2, .other_content = true},
                   "{\"n\":7,\"m\":{\"k\":\"k2\"}}");
    expect_derived(check_of(CHECK("json: {k: a, n: 1}", "key_member: k")), (struct variation){0},
                   "{\"n\":1}");
    expect_derived(check_of(CHECK(FORM("k=a&n=1"), "key_member: k")), (struct variation){0}, "n=1");
    expect_refusal(CHECK("json: {k: 1}", "key_member: k"), "must be there, as text");
    expect_refusal(CHECK("json: {k: a}", "key_member: k, other_content: {n: 1}"), "must be there");
    expect_refusal(CHECK("json: {k: a}", "key_member: k, key_header: K"), "only one");
    expect_refusal(CHECK("json: {idempotencyKey: a}", ""), "looks like the key");
}

#define AT_PATH(path)                                                                              \
    API "checks: {c: {idempotent: {request: {to: api, path: '" path "'}, effects: q}}}"

Test(idempotent, the_other_path_has_the_next_number)
{
    cr_expect_str_eq(check_of(AT_PATH("/v1/accounts/9/pay"))->idempotent->other_path,
                     "/v1/accounts/10/pay");
    cr_expect_str_eq(check_of(AT_PATH("/a/1?n=5"))->idempotent->other_path, "/a/2?n=5");
    cr_expect_null(check_of(AT_PATH("/api/1/2fa"))->idempotent->other_path);
}

Test(idempotent, faults_stay_within_a_short_retention_unless_the_scenario_says_otherwise)
{
    const struct scenario *scenario = load(CHECK("json: 1", "retention: 8m") "outage: 1h");
    cr_expect_eq(scenario->max_delay_us, MINUTE_US);
    cr_expect_eq(scenario->recover_within_us, 2 * MINUTE_US);
    cr_expect_eq(scenario->outage_us, HOUR_US);
}

Test(idempotent, what_would_test_nothing_is_refused)
{
    expect_refusal(CHECK("headers: {A: b}", "other_caller: {a: b}"), "a header that differs");
    expect_refusal(CHECK("json: 1", "other_caller: {idempotency-key: b}"), "leave that out");
    expect_refusal(CHECK("json: {a: 1, b: 2}", "other_content: {b: 2, a: 1}"), "the same as");
    expect_refusal(CHECK("json: {ref: 1}", "unique: rfe"), "did you mean \"ref\"");
    expect_refusal(CHECK("json: 1", "skip: lost-answer"), "unknown case");
    expect_refusal(CHECK("expect: 201", ""), "each case sets its own \"expect\"");
    expect_refusal(CHECK("headers: {Content-Type: application/json}, body: '{a'", ""),
                   "is not JSON: string or");
    expect_refusal(API "workload: [check: {c: {idempotent: {}}}]", "put it under `checks`");
}
