/* Verdicts and violations first, then the evidence for them. */
#include "reports/account.h"

#include "reports/cases.h"
#include "reports/evidence.h"
#include "reports/timeline.h"

#include <string.h>

enum { LINE_MAX_CHARS = 300 };

char *seconds_text(double seconds)
{
    if (seconds >= 60)
        return duration_text((int64_t)(seconds * SECOND_US));
    return g_strdup_printf("%.*fs", seconds < 1 ? 2 : 1, seconds);
}

const struct violation *scenario_catch(const struct scenario_result *scenario)
{
    EACH (struct violation, violation, scenario->violations) {
        const char *kind = violation_kind_names[violation->finding->kind];
        if (scenario->verdict == VERDICT_PASS && g_strcmp0(kind, scenario->expected_violation) == 0)
            return violation;
    }
    return NULL;
}

char *finding_text(const struct finding *finding)
{
    g_autofree char *text = g_strdup_printf("%s: %s", finding->check, finding->message);
    return text_excerpt(text, strlen(text), LINE_MAX_CHARS);
}

char *scenario_headline(const struct scenario_result *scenario)
{
    const struct violation *caught = scenario_catch(scenario);
    if (caught) {
        g_autofree char *text = finding_text(caught->finding);
        return g_strconcat("caught as expected: ", text, NULL);
    }
    if (scenario->violations->len > 0)
        return finding_text(((struct violation *)scenario->violations->pdata[0])->finding);
    const char *reason = scenario->reasons->len ? scenario->reasons->pdata[0] : "";
    return text_excerpt(reason, strlen(reason), LINE_MAX_CHARS);
}

static void put_heading(struct page *page, enum verdict verdict, const char *name, const char *text)
{
    page_verdict(page, verdict);
    page_put(page, STYLE_BOLD, "%s", name);
    page_line(page, STYLE_PLAIN, "%s%s", *text ? ": " : "", text);
}

static void put_witnesses(struct page *page, const struct finding *finding)
{
    EACH (char, witness, finding->witnesses) {
        g_autofree char *shown = text_excerpt(witness, strlen(witness), LINE_MAX_CHARS);
        page_put(page, STYLE_DIM, "  witness: ");
        page_line(page, STYLE_PLAIN, "%s", shown);
    }
}

static void put_violation(struct page *page, const struct violation *violation, bool with_story)
{
    if (with_story) {
        page_story(page, violation->trial);
        put_witnesses(page, violation->finding);
    }
    const char *kind = violation_kind_names[violation->finding->kind];
    page_put(page, STYLE_DIM, "  kind: ");
    if (*violation->trial->schedule)
        page_line(page, STYLE_PLAIN, "%s, in %u trial%s", kind, violation->trials,
                  plural(violation->trials));
    else
        page_line(page, STYLE_PLAIN, "%s, in the clean run, before any fault", kind);
    if (!violation->reproduced)
        page_line(page, STYLE_DOUBT, "  it did not recur when replayed, so it depends on a race");
    page_put(page, STYLE_DIM, "  replay: ");
    page_line(page, STYLE_PLAIN, "%s", violation->replay);
    page_end_line(page);
}

static void put_violations(struct page *page, const struct scenario_result *scenario)
{
    EACH (struct violation, violation, scenario->violations) {
        g_autofree char *text = finding_text(violation->finding);
        put_heading(page, VERDICT_FAIL, scenario->name, text);
        put_violation(page, violation, violation_index < STORIES_MAX);
    }
}

char *effort_text(const struct scenario_result *scenario)
{
    g_autofree char *seconds = seconds_text(scenario->seconds);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u window%s, %u trial%s, %s", scenario->windows->len,
                    plural(scenario->windows->len), scenario->trials->len,
                    plural(scenario->trials->len), seconds);
    if (scenario->depth_completed > 1)
        g_string_append_printf(text, ", to depth %u", scenario->depth_completed);
    if (scenario->share->partial)
        g_string_append(text, ", in this shard only");
    return g_string_free(text, false);
}

void page_scenario(struct page *page, const struct scenario_result *scenario)
{
    const struct violation *caught = scenario_catch(scenario);
    g_autofree char *effort = effort_text(scenario);
    if (caught) {
        g_autofree char *headline = scenario_headline(scenario);
        put_heading(page, VERDICT_PASS, scenario->name, headline);
        put_violation(page, caught, true);
    } else {
        put_violations(page, scenario);
    }

    if (scenario->violations->len > 0)
        page_line(page, STYLE_PLAIN, "  %s: %s", scenario->name, effort);
    else
        put_heading(page, scenario->verdict, scenario->name, effort);
    page_cases(page, scenario->cases);
    page_remarks(page, STYLE_DOUBT, "reason", scenario->reasons);
    if (scenario->violations->len == 0) {
        page_windows_tried(page, scenario->windows);
        if (scenario->clean)
            page_readings(page, "read in the clean run", scenario->clean->readings);
    }
    page_counts(page, "deliveries, summed over the trials", scenario->counts);
    page_pending_age(page, scenario->oldest_pending_us);
    page_remarks(page, STYLE_DIM, "note", scenario->notes);
    page_remarks(page, STYLE_DIM, "unreached", scenario->unreached);
}

void page_judgement(struct page *page, const char *name, const struct trial_result *trial)
{
    gsize size_before = page->text->len;
    page_cases(page, trial->cases);
    page_readings(page, "read", trial->readings);
    page_counts(page, "deliveries", trial->counts);
    page_pending_age(page, trial->oldest_pending_us);
    page_remarks(page, STYLE_DIM, "note", trial->notes);
    if (page->text->len > size_before)
        page_end_line(page);

    EACH (struct finding, finding, trial->findings) {
        g_autofree char *text = finding_text(finding);
        put_heading(page, VERDICT_FAIL, name, text);
        put_witnesses(page, finding);
        page_put(page, STYLE_DIM, "  kind: ");
        page_line(page, STYLE_PLAIN, "%s", violation_kind_names[finding->kind]);
    }
    if (trial->findings->len == 0)
        put_heading(page, trial_result_verdict(trial), name,
                    *trial->schedule ? trial->schedule : "the clean run");
    page_remarks(page, STYLE_DOUBT, "reason", trial->reasons);
}

struct run_tally run_tally(const struct run_result *run)
{
    struct run_tally tally = {0};
    EACH (struct scenario_result, scenario, run->scenarios) {
        tally.verdicts[scenario->verdict]++;
        tally.trials += scenario->trials->len;
        tally.seconds += scenario->seconds;
    }
    return tally;
}

char *run_totals(const struct run_result *run)
{
    static const char *const outcomes[VERDICT_COUNT] = {"passed", "inconclusive", "failed"};
    struct run_tally tally = run_tally(run);
    GString *text = g_string_new(NULL);
    if (run->shards > 0)
        g_string_printf(text, "shard %u/%u only, of ", run->shard, run->shards);
    g_string_append_printf(text, "%u scenario%s", run->scenarios->len, plural(run->scenarios->len));
    const char *separator = ":";
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (tally.verdicts[verdict] == 0)
            continue;
        g_string_append_printf(text, "%s %u %s", separator, tally.verdicts[verdict],
                               outcomes[verdict]);
        separator = ",";
    }
    g_autofree char *time = seconds_text(tally.seconds);
    g_string_append_printf(text, "; %u trial%s in %s", tally.trials, plural(tally.trials), time);
    return g_string_free(text, false);
}
