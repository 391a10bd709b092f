/* Opening a report.json. The files in stored/ were written by earlier releases: never edit them. */
#include "reports/formats.h"
#include "samples.h"

#include <string.h>

static char *format_1(void)
{
    char *text;
    cr_assert(
        g_file_get_contents(SOURCE_DIR "/reports/tests/stored/format-1.json", &text, NULL, NULL));
    return text;
}

/* Objects may have gained members. */
static void expect_holds(json_t *now, json_t *then, const char *place)
{
    const char *key;
    size_t index;
    json_t *part;
    cr_assert_not_null(now, "%s is lost", place);
    cr_assert_eq(json_array_size(now), json_array_size(then), "%s has changed", place);
    json_object_foreach (then, key, part)
        expect_holds(json_object_get(now, key), part, key);
    json_array_foreach (then, index, part)
        expect_holds(json_array_get(now, index), part, place);
    cr_assert(json_is_object(then) || json_is_array(then) || json_equal(now, then),
              "%s has changed", place);
}

static void expect_opens_whole(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RunResult) run = report_parse("r.json", text, &error);
    cr_assert_not_null(run, "%s", error->message);
    g_autofree char *original = format_1(), *written = json_report(run);
    g_autoptr(json_t) then = json_loads(original, 0, NULL);
    g_autoptr(json_t) now = json_loads(written, 0, NULL);
    expect_holds(now, then, "the report");
    expect_part(markdown_report(run), "FAIL  python-outbox-broken: mail: o1 was lost");
    expect_part(junit_report(run), "tests=\"2\" failures=\"1\" errors=\"0\"");
}

Test(stored, format_1_opens_whole)
{
    g_autofree char *text = format_1();
    expect_opens_whole(text);
}

Test(stored, so_it_does_after_a_tool_has_sorted_it_and_added_to_it)
{
    g_autofree char *text = format_1();
    g_autoptr(json_t) json = json_loads(text, 0, NULL);
    json_object_set_new(json, "uploaded", json_pack("{s:[i]}", "by", 1));
    g_autofree char *sorted = json_dumps(json, JSON_COMPACT | JSON_SORT_KEYS);
    expect_opens_whole(sorted);
}

Test(stored, a_report_that_is_cut_off_anywhere_is_refused)
{
    enum { STRIDE = 37 };
    g_autofree char *text = g_strchomp(format_1());
    for (ptrdiff_t size = (ptrdiff_t)strlen(text) - 1; size >= 0; size -= STRIDE) {
        text[size] = '\0';
        g_autoptr(GError) error = NULL;
        cr_assert_null(report_parse("r.json", text, &error));
        cr_assert(strstr(error->message, "the text ends too early"), "%s", error->message);
    }
}

Test(stored, damage_is_refused_and_named)
{
    static const char *const cases[][3] = {
        {"\"format\": 1", "\"format\": 2, \"scenarios\": 0", "r.json has format 2"},
        {"\"format\": 1,", "", "format is missing"},
        {"\"verdict\": \"fail\"", "\"verdict\": \"pass\"", "verdict does not agree"},
        {"      \"verdict\": \"fail\",", "", "verdict is missing"},
        {"\"violations\": [", "\"mislaid\": [", "violations is missing"},
        {"\"trials\": ", "\"trials\": 9", "trials does not agree"},
        {"\"first_trial\": ", "\"first_trial\": 9", "names a trial that is not there"},
        {"\"reached\": true", "\"reached\": 1", "reached: expected true or false"},
        {"\"kill@api:before", "\"kil@api:before", "unknown fault \"kil\""},
        {"\"format\": 1", "\"format\": 1, \"shards\": 2", "does not agree with `shards`"},
        {"\"format\": 1", "\"format\": 1, \"format\": 1", "r.json:2: expected a key"},
        {"\n}\n", "\n}\n{}", "more text follows"},
        {"{", "<", "r.json:1: expected '{'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *original = format_1();
        g_autoptr(GString) text = g_string_new(original);
        cr_assert_eq(g_string_replace(text, cases[i][0], cases[i][1], 1), 1, "%s", cases[i][0]);
        g_autoptr(GError) error = NULL;
        cr_assert_null(report_parse("r.json", text->str, &error), "%s", cases[i][2]);
        cr_expect(strstr(error->message, cases[i][2]), "%s", error->message);
    }
}

Test(stored, a_pass_beside_a_violation_is_refused)
{
    g_autofree char *original = format_1();
    g_autoptr(GString) text = g_string_new(original);
    g_string_replace(text, "\"verdict\": \"fail\"", "\"verdict\": \"pass\"", 0);
    g_autoptr(GError) error = NULL;
    cr_assert_null(report_parse("r.json", text->str, &error));
    cr_expect_str_eq(error->message,
                     "r.json is damaged: scenario 1: its pass does not agree with the rest");
}
