/* Entries, and the bytes that they will send. */
#include "folder.h"

FOLDER_SUITE(workload);

static const struct request_spec *load_request(const char *members)
{
    g_autofree char *yaml = g_strdup_printf(API "workload: [request: {to: api, %s}]", members);
    return &entry_at(load(yaml)->workload, 0)->request;
}

static bool has_status(const GArray *statuses, int status)
{
    for (guint i = 0; i < statuses->len; i++)
        if (g_array_index(statuses, int, i) == status)
            return true;
    return false;
}

static void expect_fields(const struct entry *entry, const char *expected)
{
    g_autoptr(json_t) fields = publish_fields(entry->publish.json, NULL);
    char *text = json_dumps(fields, JSON_COMPACT);
    cr_expect_str_eq(text, expected, "got %s", text);
    free(text);
}

Test(workload, a_bare_request_is_a_get_that_retries)
{
    const struct request_spec *request = load_request("path: /a");
    cr_expect_str_eq(request->name, "GET /a");
    cr_expect(!request->body && request->headers->len == 0 && request->expect->len == 0);
    cr_expect(request->retry == RETRY_DEFAULT && request->timeout_us == 30 * SECOND_US);
    cr_expect_eq(request->retry_on->len, 102);
    cr_expect(has_status(request->retry_on, 429) && has_status(request->retry_on, 599));
}

Test(workload, json_makes_a_post_and_declares_its_type_once)
{
    const struct request_spec *request = load_request("path: /a, headers: {K: 1}, json: {}");
    cr_expect_str_eq(request->method, "POST");
    expect_pair(request->headers, 0, "K", "1");
    expect_pair(request->headers, 1, "Content-Type", "application/json");
    request = load_request("path: /a, method: put, headers: {content-type: a/b}, json: {}");
    cr_expect_str_eq(request->method, "PUT");
    cr_expect_eq(request->headers->len, 1);
    request = load_request("path: /a, body: '{ not json'");
    cr_expect_str_eq(request->body, "{ not json");
    cr_expect_eq(request->headers->len, 0);
}

Test(workload, an_expected_status_is_not_retried)
{
    const struct request_spec *request = load_request("path: /, expect: [2xx, 409]");
    cr_expect(request->expect->len == 101 && !has_status(request->retry_on, 409));
    request = load_request("path: /, expect: 503, retry_on: [503, 404], retry: always");
    cr_expect(request->retry_on->len == 1 && has_status(request->retry_on, 404));
    cr_expect_eq(request->retry, RETRY_ALWAYS);
    request = load_request("path: /, retry: false, retry_on: [], receipt: [id, a.b], timeout: 1s");
    cr_expect(request->retry == RETRY_NEVER && request->retry_on->len == 0);
    cr_expect_str_eq(request->receipt->pdata[1], "a.b");
    cr_expect_eq(request->timeout_us, SECOND_US);
}

Test(workload, a_path_is_encoded_once)
{
    cr_expect_str_eq(load_request("path: '/é b/%2F?p=${api.port}&q=a+b'")->path,
                     "/%C3%A9%20b/%2F?p=${api.port}&q=a+b");
}

Test(workload, bodies_follow_the_core_schema)
{
    static const char *const cases[][2] = {
        {"{z: 1, a: [~, null, True, no, on]}", "{\"z\":1,\"a\":[null,null,true,\"no\",\"on\"]}"},
        {"['1', \"true\", !!str 2, '', 1_000]", "[\"1\",\"true\",\"2\",\"\",\"1_000\"]"},
        {"[10.50, 0.1, 1e400, -0, 123456789012345678901]",
         "[10.50,0.1,1e400,-0,123456789012345678901]"},
        {"[+1, 007, .5, -.5, 5., 1.e3, 0x1F, 0o17]", "[1,7,0.5,-0.5,5.0,1.0e3,31,15]"},
        {"{1: 2024-01-02, k: }", "{\"1\":\"2024-01-02\",\"k\":null}"},
        {"\"é\\t\\\"\"", "\"é\\t\\\"\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *members = g_strconcat("path: /, json: ", cases[i][0], NULL);
        const char *body = load_request(members)->body;
        cr_expect_str_eq(body, cases[i][1], "got %s", body);
    }
}

Test(workload, every_verb_makes_its_entry)
{
    const GPtrArray *entries = load(API "redis:\n"
                                        "workload:\n"
                                        "- request: {to: api, path: /}\n"
                                        "- publish: {to: redis, topic: t, json: {n: 1, x: 0.10}}\n"
                                        "- together: [sql: A, run: B]\n"
                                        "- sql: C\n"
                                        "- run: D\n"
                                        "- advance: 25h\n"
                                        "- down: redis\n"
                                        "- up: postgres\n"
                                        "- check: {midway: {none: E}}\n")
                                   ->workload;
    for (int kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        cr_expect((int)entry_at(entries, kind)->kind == kind &&
                  entry_at(entries, kind)->line == kind + 4);
    expect_fields(entry_at(entries, 1), "{\"n\":1,\"x\":\"0.10\"}");
    cr_expect_str_eq(entry_at(entry_at(entries, 2)->together, 1)->text, "B");
    cr_expect_eq(entry_at(entries, 5)->advance_us, 25 * HOUR_US);
    cr_expect_str_eq(entry_at(entries, 6)->text, "redis");
    cr_expect_str_eq(((struct check_spec *)entry_at(entries, 8)->checks->pdata[0])->text, "E");
}

static const char windows_lines[] = "\xef\xbb\xbf{\"id\": \"é\"}\r\n\r\n  \r\n"
                                    "{\"id\": 123456789012345678901, \"s\": \"\\ud83d\\ude00\"}";

Test(workload, messages_to_a_path_are_sent_as_written_and_never_abandoned)
{
    write_file("m.jsonl", windows_lines);
    const GPtrArray *entries =
        load(API "workload: [messages: {file: m.jsonl, to: api, path: /hook}]")->workload;
    cr_assert_eq(entries->len, 2);
    const struct request_spec *request = &entry_at(entries, 0)->request;
    cr_expect_str_eq(request->body, "{\"id\": \"é\"}");
    cr_expect_str_eq(request->name, "POST /hook");
    cr_expect_eq(request->retry, RETRY_ALWAYS);
    expect_pair(request->headers, 0, "Content-Type", "application/json");
}

Test(workload, messages_to_a_topic_are_published)
{
    write_file("m.jsonl", windows_lines);
    const GPtrArray *entries =
        load(API "redis:\nworkload: [messages: {file: m.jsonl, to: redis, topic: t}]")->workload;
    cr_expect_str_eq(entry_at(entries, 1)->publish.topic, "t");
    expect_fields(entry_at(entries, 0), "{\"id\":\"é\"}");
    expect_fields(entry_at(entries, 1), "{\"id\":\"123456789012345678901\",\"s\":\"😀\"}");
}

Test(workload, a_bad_message_is_refused_by_its_line)
{
    const char *yaml = API "redis:\nworkload: [messages: {file: m.jsonl, to: redis, topic: t}]";
    write_file("m.jsonl", "{\"a\": 1}\n\n{a: 1}\n");
    expect_refusal(yaml, "m.jsonl:3: not valid JSON");
    write_file("m.jsonl", "\n[1]\n");
    expect_refusal(yaml, "m.jsonl:2: messages: found a list; expected an object");
    write_file("m.jsonl", "\n");
    expect_refusal(yaml, "m.jsonl has no message");
}
