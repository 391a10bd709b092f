/* junit.xml: one test case for each scenario, so that CI can follow it from run to run.
 * A failure is a <failure>. An inconclusive scenario is an <error>: CI would count a skip as green.
 */
#include "reports/formats.h"

#include "reports/account.h"

#include <string.h>

/* Arguments must be free of control bytes, which GLib escapes into references that XML forbids. */
G_GNUC_PRINTF(2, 3) static void append_markup(GString *xml, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(xml, markup);
}

static void append_time(GString *xml, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    append_markup(xml, " time=\"%s\">\n", g_ascii_formatd(text, sizeof text, "%.3f", seconds));
}

static const char *problem_type(const struct scenario_result *scenario)
{
    if (scenario->violations->len == 0)
        return verdict_names[scenario->verdict];
    const struct violation *first = scenario->violations->pdata[0];
    return violation_kind_names[first->finding->kind];
}

static void append_case(GString *xml, const struct scenario_result *scenario, const char *shard)
{
    g_autofree char *name = text_excerpt(scenario->name, strlen(scenario->name), SIZE_MAX);
    g_autofree char *file = text_excerpt(scenario->file, strlen(scenario->file), SIZE_MAX);
    /* GitLab merges cases with the same class and name, and two files may share a name. */
    append_markup(xml, "    <testcase classname=\"%s\" name=\"%s%s\"", file, name, shard);
    append_time(xml, scenario->seconds);

    g_auto(Page) page = page_new(false);
    page_scenario(&page, scenario);
    /* Jenkins and GitLab would take this for an order to attach a file. */
    g_string_replace(page.text, "[[ATTACHMENT|", "[[ATTACHMENT |", 0);
    if (scenario->verdict == VERDICT_PASS) {
        append_markup(xml, "      <system-out>%s</system-out>\n", page.text->str);
    } else {
        const char *element = scenario->verdict == VERDICT_FAIL ? "failure" : "error";
        g_autofree char *headline = scenario_headline(scenario);
        append_markup(xml, "      <%s type=\"%s\" message=\"%s\">%s</%s>\n", element,
                      problem_type(scenario), headline, page.text->str, element);
    }
    g_string_append(xml, "    </testcase>\n");
}

static void open_suite(GString *xml, const char *start, const struct run_result *run)
{
    struct run_tally tally = run_tally(run);
    g_string_append_printf(
        xml, "%s name=\"crashwindow\" tests=\"%u\" failures=\"%u\" errors=\"%u\"", start,
        run->scenarios->len, tally.verdicts[VERDICT_FAIL], tally.verdicts[VERDICT_INCONCLUSIVE]);
    append_time(xml, tally.seconds);
}

char *junit_report(const struct run_result *run)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_suite(xml, "<testsuites", run);
    open_suite(xml, "  <testsuite", run);
    g_autofree char *shard = g_strdup_printf(" (shard %u/%u)", run->shard, run->shards);
    EACH (struct scenario_result, scenario, run->scenarios)
        append_case(xml, scenario, run->shards ? shard : "");
    return g_string_free(g_string_append(xml, "  </testsuite>\n</testsuites>\n"), false);
}
