/* Files as people save them read like clean ones, and files past a limit are refused. */
#include "folder.h"

FOLDER_SUITE(files);

Test(files, a_byte_order_mark_and_crlf_change_nothing)
{
    const struct scenario *scenario = load("\xef\xbb\xbfname: café\r\n"
                                           "services:\r\n"
                                           "  a:\r\n"
                                           "    run: |\r\n"
                                           "      cd x\r\n"
                                           "      ./a\r\n"
                                           "pending: SELECT 1\r\n"
                                           "  FROM t\r\n");
    cr_expect_str_eq(scenario->name, "café");
    cr_expect_str_eq(scenario_service(scenario, "a")->run, "cd x\n./a\n");
    cr_expect_str_eq(scenario->pending, "SELECT 1 FROM t");
    cr_expect_eq(scenario->pending_line, 7);
}

Test(files, a_merge_yields_to_keys_in_place_and_then_to_the_earlier_source)
{
    const struct scenario *scenario = load("x-one: &one {run: one, replicas: 2}\n"
                                           "x-two: &two {run: two, replicas: 3, http: true}\n"
                                           "services:\n"
                                           "  a: {<<: [*one, *two], run: mine}\n"
                                           "  b: *two\n");
    const struct service_spec *a = scenario_service(scenario, "a");
    cr_expect_str_eq(a->run, "mine");
    cr_expect(a->replicas == 2 && a->http);
    cr_expect_str_eq(scenario_service(scenario, "b")->run, "two");
}

Test(files, a_closing_brace_may_stand_under_its_key)
{
    cr_expect_eq(load("services: {\n  a: {run: x}\n}\n")->services->len, 1);
}

Test(files, quotes_in_a_row_stay_as_they_were_written)
{
    const struct scenario *scenario = load("# é\n" API "pending: 'SELECT \"é\\n\" FROM t\n"
                                           "  WHERE a <> '''' AND b = '''''''''\n");
    cr_expect_str_eq(scenario->pending, "SELECT \"é\\n\" FROM t WHERE a <> '' AND b = ''''");
}

Test(files, a_folded_block_keeps_its_empty_and_indented_lines)
{
    cr_expect_str_eq(load(API "pending: >\n  a\n  b\n\n    c\n  d\n\n  e\n\n# f\n")->pending,
                     "a b\n\n  c\nd\ne\n");
    cr_expect_str_eq(load(API "pending: >2-\n\n    a\n  b\n\n  \tc\n")->pending, "\n  a\nb\n\n\tc");
}

Test(files, an_escaped_line_end_cuts_nothing_off)
{
    cr_expect_str_eq(load(API "pending: \"a\n  b\\\n\n\n  c\"\n")->pending, "a b\n\nc");
}

Test(files, crlf_within_quotes_is_one_line_end)
{
    cr_expect_str_eq(load(API "pending: \"a\r\n\r\n  b\r\n  \"\r\n")->pending, "a\nb ");
}

Test(files, a_missing_file_or_a_folder_is_named)
{
    g_autoptr(GError) missing = NULL;
    g_autoptr(GError) folder = NULL;
    cr_assert(!scenario_load("no.yaml", &missing) && !scenario_load(".", &folder));
    cr_expect_str_eq(missing->message, "no.yaml: No such file or directory");
    cr_expect_str_eq(folder->message, ".: not a regular file");
}

Test(files, size_and_nesting_are_bounded)
{
    g_autofree char *huge = g_strnfill((1 << 20) + 1, '#');
    expect_refusal(huge, "s.yaml: larger than the limit of 1 MiB");
    g_autofree char *deep = g_strnfill(5000, '[');
    expect_refusal(deep, "s.yaml:1: nested deeper than the limit of 64");
}

static void expect_chain_refused(const char *link, const char *message)
{
    g_autoptr(GString) yaml = g_string_new("x-0: &a [x]\n");
    for (int i = 1; i < 100; i++)
        g_string_append_printf(yaml, "x-%d: &a %s\n", i, link);
    expect_refusal(yaml->str, message);
}

Test(files, aliases_cannot_multiply_or_nest_past_the_limits)
{
    expect_chain_refused("[*a, *a]", "larger than the limit of 4 MiB with its aliases written out");
    expect_chain_refused("[*a]", "nested deeper than the limit of 64");
}

Test(files, a_workload_is_bounded)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (int i = 0; i < 100001; i++)
        g_string_append(lines, "{}\n");
    write_file("m.jsonl", lines->str);
    expect_refusal(API "workload: [messages: {file: m.jsonl, to: api, path: /}]",
                   "s.yaml:2: the workload has more than the limit of 100000 entries");
}
