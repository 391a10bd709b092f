/* Values from one answer in a later entry. */
#include "folder.h"

FOLDER_SUITE(references);

#define LOGIN "- request: {name: login, to: api, path: /}\n"
#define USE(reference) "- request: {to: api, path: '/" reference "'}\n"
#define ANSWER                                                                                     \
    "{\"text\": \"a/b \\\"\\u00e9\\\"&\", \"lines\": \"a\\r\\nb\", \"price\": 10.50, \"digits\": " \
    "\"7\", \"face\": \"\\ud83d\\ude00\",\n\t\"items\": [{\"id\": "                                \
    "123456789012345678901234567890}]}"

static char *address(const char *name, const char *part, void *)
{
    return g_strjoin("-", name, part, NULL);
}

static const char *answer(const char *, void *body)
{
    return body;
}

/* `expected` is the text, or the error. */
static void expect_filled(const char *body, enum landing landing, const char *text,
                          const char *expected)
{
    const struct scenario *scenario = load(API "workload:\n" LOGIN USE("${login.text}"));
    g_autoptr(GError) error = NULL;
    g_autofree char *filled = scenario_fill(
        scenario, text, landing, &(struct sources){address, answer, (char *)body}, &error);
    cr_expect_str_eq(filled ? filled : error->message, expected);
}

Test(references, a_value_stays_text_where_it_lands)
{
    expect_filled(ANSWER, LANDING_URL, "/${login.text}?p=${login.price}",
                  "/a%2Fb%20%22%C3%A9%22%26?p=10.50");
    expect_filled(ANSWER, LANDING_HEADER, "Bearer ${login.text}", "Bearer a/b \"é\"&");
    expect_filled(ANSWER, LANDING_TEXT, "${login.face}${login.lines}", "😀a\r\nb");
    expect_filled(ANSWER, LANDING_JSON, "[\"<${login.text}${login.lines}>\"]",
                  "[\"<a/b \\\"é\\\"&a\\r\\nb>\"]");
    expect_filled(ANSWER, LANDING_HEADER, "${login.lines}",
                  "${login.lines}: its value has a control character, which a header cannot hold");
}

Test(references, a_whole_json_string_takes_the_values_type_and_digits)
{
    expect_filled(ANSWER, LANDING_JSON,
                  "[\"${login.price}\",\"${login.digits}\",\"${login.items[0]}\",${login.digits}]",
                  "[10.50,\"7\",{\"id\":123456789012345678901234567890},\"7\"]");
    expect_filled(ANSWER, LANDING_JSON, "{\"${login.price}\":\"\\\"${login.price}\"}",
                  "{\"10.50\":\"\\\"10.50\"}");
}

Test(references, a_value_is_not_searched_for_references)
{
    expect_filled("[\"${api.url}\"]", LANDING_TEXT, "${login.0} ${api.url} $${login.0} ${HOME}",
                  "${api.url} api-url ${login.0} ${HOME}");
}

Test(references, a_missing_value_is_named)
{
    expect_filled("{\"a\": [1]}", LANDING_URL, "${login.a.1}",
                  "${login.a.1}: the answer to \"login\" has no such member: {\"a\": [1]}");
    expect_filled("<p>", LANDING_URL, "${login.a}",
                  "${login.a}: the answer to \"login\" is not JSON: <p>");
    expect_filled(NULL, LANDING_URL, "${login.a}", "${login.a}: \"login\" got no answer");
}

Test(references, the_default_name_is_the_path_as_written)
{
    const struct scenario *scenario = load(API "workload:\n" LOGIN USE("${login.id}"));
    cr_expect_str_eq(entry_at(scenario->workload, 1)->request.name, "GET /${login.id}");
}

Test(references, a_bodys_content_type_decides_how_a_value_is_written)
{
    const struct scenario *scenario = load(
        API "workload:\n"
            "- request: {to: api, path: /, body: x}\n"
            "- request: {to: api, path: /, body: x, headers: {content-type: application/json}}\n"
            "- request: {to: api, path: /, body: x,\n"
            "            headers: {Content-Type: application/x-www-form-urlencoded}}\n");
    const enum landing expected[] = {LANDING_TEXT, LANDING_JSON, LANDING_URL};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        cr_expect_eq(entry_at(scenario->workload, i)->request.body_landing, expected[i]);
}

Test(references, only_an_earlier_request_can_be_quoted)
{
    expect_refusal(API "workload:\n" USE("${login.id}") LOGIN,
                   "s.yaml:3: ${login.id}: \"login\" has no answer yet");
    expect_refusal(API "workload:\n- together:\n  " LOGIN "  " USE("${login.id}"),
                   "s.yaml:5: ${login.id}: \"login\" has no answer yet");
    expect_refusal(API "workload:\n" LOGIN USE("${logn.id}"),
                   "s.yaml:4: ${logn.id}: no request has `name: logn`");
    expect_refusal(API "workload:\n- request: {name: api, to: api, path: /}\n" USE("${api.url}"),
                   "s.yaml:4: ${api.url}: \"api\" names both a request and a service");
    expect_refusal(API "workload:\n" LOGIN "- run: echo ${login.id}",
                   "s.yaml:4: ${login.id}: a value from an answer can only go in a request's");
}

Test(references, escaped_text_and_a_files_own_data_are_no_references)
{
    write_file("lines", "{\"subject\": \"${user.name}\"}");
    const struct scenario *scenario = load(
        API "workload:\n" LOGIN USE("$${login.id}") "- messages: {file: lines, to: api, path: /}");
    cr_expect_eq(scenario->quoted->len, 0);
}
