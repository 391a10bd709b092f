/* From what was found to the verdict. */
#include "explore/conclusion.h"
#include "explore/coverage.h"

static void report_dropped(struct scenario_result *result)
{
    const char *first = NULL;
    unsigned dropped = 0;
    EACH (const struct trial_summary, trial, result->trials) {
        if (trial->dropped && dropped++ == 0)
            first = schedule_name(trial->schedule);
    }
    if (first)
        lines_add(result->notes,
                  "%u of the trials failed only while the clock took long strides, and passed when "
                  "it moved timer by timer; the first was %s",
                  dropped, first);
}

static void report_omissions(struct scenario_result *result)
{
    const struct share *share = result->share;
    if (share->repeats > 0)
        lines_add(result->notes,
                  "beyond depth 1, retry loops were faulted in their first and last rounds only "
                  "(steps left out: %u)",
                  share->repeats);
    if (share->pruned > 0)
        lines_add(result->notes,
                  "beyond depth 1, faults equivalent to others were left out (%u); "
                  "--no-prune tries them",
                  share->pruned);
    /* A deeper search that stops early still proves depth 1, but not that a bug is absent. */
    bool proves_enough = result->depth_completed >= 1 && !result->expected_violation;
    if (share->left > 0)
        lines_add(proves_enough ? result->notes : result->reasons,
                  "the budget ran out before depth %u was done (schedules left: at least "
                  "%" G_GINT64_FORMAT ")",
                  result->depth_completed + 1, share->left);
}

static void judge_expectation(struct scenario_result *result)
{
    bool found = false;
    EACH (const struct violation, violation, result->violations)
        found |=
            g_str_equal(violation_kind_names[violation->finding->kind], result->expected_violation);
    /* Another shard may find it, unless the clean run left nothing to try. */
    bool open = !found && result->share->partial && result->share->offered->len > 0;
    if (result->share->stopped || (result->verdict == VERDICT_INCONCLUSIVE && !open)) {
        result->verdict = VERDICT_INCONCLUSIVE;
    } else if (found || open) {
        result->verdict = VERDICT_PASS;
        while (result->reasons->len > 0) /* Gaps in a search do not undo what it found. */
            g_ptr_array_add(result->notes, g_ptr_array_steal_index(result->reasons, 0));
        if (open)
            lines_add(result->notes,
                      "this shard did not find the expected violation of kind %s; "
                      "another must",
                      result->expected_violation);
    } else {
        result->verdict = VERDICT_FAIL;
        lines_add(result->reasons, "expected a violation of kind %s, but found %s",
                  result->expected_violation,
                  result->violations->len ? "only other kinds" : "none");
    }
}

void conclusion_draw(struct scenario_result *result)
{
    lines_replace(result->share->reasons, result->reasons);
    lines_replace(result->share->notes, result->notes);
    if (result->share->partial)
        lines_add(result->notes, "this is one shard's share of the schedules; "
                                 "`crashwindow report` merges all shards into the verdict");
    report_dropped(result);
    if (result->share->explored)
        coverage_report(result);
    report_omissions(result);

    bool doubtful = result->reasons->len > 0 || result->share->stopped;
    result->verdict = doubtful ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
    if (result->violations->len > 0)
        result->verdict = VERDICT_FAIL;
    if (result->expected_violation)
        judge_expectation(result);
}
