/* summary.md: a table of the scenarios, then the account of each, for a CI job's summary page. */
#include "reports/formats.h"

#include "reports/account.h"
#include "reports/blame.h"
#include "reports/mermaid.h"

#include <string.h>

/* GitHub drops a step's summary of over 1 MiB, and each diagram slows its page. */
enum { SIZE_MAX_BYTES = 1000000, DIAGRAMS_MAX = 10 };

/* Escapes all that could start markup, a link, a mention or a new cell. */
static void append_text(GString *markdown, const char *text)
{
    g_autofree char *clean = text_excerpt(text, strlen(text), SIZE_MAX);
    for (const char *c = clean; *c; c++) {
        if (strchr("\\`*_[]<>&|~#!$@", *c))
            g_string_append_c(markdown, '\\');
        g_string_append_c(markdown, *c);
    }
}

static void append_row(GString *markdown, const struct scenario_result *scenario)
{
    static const char *const verdicts[VERDICT_COUNT] = {"pass", "**inconclusive**", "**fail**"};
    g_autofree char *seconds = seconds_text(scenario->seconds);
    g_autofree char *headline = scenario_headline(scenario);
    g_string_append(markdown, "| ");
    append_text(markdown, scenario->name);
    g_string_append_printf(markdown, " | %s | %u | %u | %s | ", verdicts[scenario->verdict],
                           scenario->windows->len, scenario->trials->len, seconds);
    append_text(markdown, headline);
    g_string_append(markdown, " |\n");
}

/* Only a run of backticks at least as long as the fence can close it. */
static char *fence_for(const char *text)
{
    size_t longest = 2;
    while ((text = strchr(text, '`'))) {
        size_t run = strspn(text, "`");
        longest = MAX(longest, run);
        text += run;
    }
    return g_strnfill(longest + 1, '`');
}

static void append_diagram(GString *markdown, const struct scenario_result *scenario,
                           const struct violation *violation)
{
    g_autoptr(Sequence) sequence = sequence_of_violation(violation, scenario->clean);
    struct usual_cause usual = usual_cause(violation);
    g_autofree char *title = finding_text(violation->finding);
    g_string_append(markdown, "\n### ");
    append_text(markdown, title);
    g_string_append(markdown, "\n\n");
    mermaid_append(markdown, sequence);
    g_string_append_printf(markdown, "\n**The usual cause.** %s %s\n", usual.cause, usual.remedy);
}

static void append_account(GString *markdown, const struct scenario_result *scenario,
                           unsigned *diagrams)
{
    g_auto(Page) page = page_new(false);
    page_scenario(&page, scenario);
    g_autofree char *fence = fence_for(page.text->str);
    g_string_append(markdown, "\n## ");
    append_text(markdown, scenario->name);
    g_string_append_printf(markdown, "\n\n%stext\n%s%s\n", fence, page.text->str, fence);
    const struct violation *caught = scenario_catch(scenario);
    EACH (const struct violation, violation, scenario->violations)
        if ((caught ? violation == caught : violation_index < STORIES_MAX) &&
            ++*diagrams <= DIAGRAMS_MAX)
            append_diagram(markdown, scenario, violation);
}

/* Cuts off all after `size`, if the file has grown too large. */
static bool is_cut_at(GString *markdown, gsize size)
{
    if (markdown->len <= SIZE_MAX_BYTES)
        return false;
    g_string_append(g_string_truncate(markdown, size), "\nThe rest is in report.html.\n");
    return true;
}

static void append_scenarios(GString *markdown, const struct run_result *run)
{
    EACH (struct scenario_result, scenario, run->scenarios) {
        gsize size = markdown->len;
        append_row(markdown, scenario);
        if (is_cut_at(markdown, size))
            return;
    }
    unsigned diagrams = 0;
    for (int verdict = VERDICT_FAIL; verdict >= VERDICT_PASS; verdict--)
        EACH (struct scenario_result, scenario, run->scenarios) {
            gsize size = markdown->len;
            if ((int)scenario->verdict == verdict)
                append_account(markdown, scenario, &diagrams);
            if (is_cut_at(markdown, size))
                return;
        }
}

char *markdown_report(const struct run_result *run)
{
    g_autofree char *totals = run_totals(run);
    GString *markdown = g_string_new(NULL);
    g_string_printf(markdown,
                    "# crashwindow: %s%s\n\n%s.\n\n"
                    "| scenario | verdict | windows | trials | time | finding |\n"
                    "| --- | --- | ---: | ---: | ---: | --- |\n",
                    verdict_names[run_result_verdict(run)], run->shards ? " in one shard" : "",
                    totals);
    append_scenarios(markdown, run);
    return g_string_free(markdown, false);
}
