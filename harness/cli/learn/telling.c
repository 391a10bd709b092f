/* Tells one trial to a beginner: its story, and few figures. */
#include "cli/learn/telling.h"

#include "reports/evidence.h"
#include "reports/timeline.h"
#include "runner/tally.h"

#include <inttypes.h>
#include <string.h>

static void put_story(struct page *page, const struct trial_result *trial)
{
    g_autoptr(TrialResult) plain = trial_result_copy(trial);
    EACH (struct history_event, event, plain->history->events) {
        char *json = strchr(event->detail, '{');
        if (json && (json == event->detail || json[-1] == ' '))
            *json = '\0'; /* A message's body fills the line, and no lesson turns on it. */
    }
    page_story(page, plain);
    page_end_line(page);
}

void tell_trial(struct page *page, const struct trial_result *trial)
{
    put_story(page, trial);
    EACH (const struct counts, counts, trial->counts)
        page_line(page, STYLE_PLAIN,
                  "  %s: expected %" PRId64 ", attempts %" PRId64 ", effects %" PRId64,
                  counts->check, counts->expected, counts->attempts, counts->effects);
    page_pending_age(page, trial->oldest_pending_us);
    EACH (const struct finding, finding, trial->findings)
        page_line(page, STYLE_BAD, "  finding `%s`: %s%s%s", violation_kind_names[finding->kind],
                  finding->kind == VIOLATION_INVARIANT ? finding->check : "",
                  finding->kind == VIOLATION_INVARIANT ? ": " : "", finding->message);
    if (trial->findings->len == 0)
        page_remarks(page, STYLE_DOUBT, "reason", trial->reasons);
    if (trial_result_verdict(trial) == VERDICT_PASS)
        page_line(page, STYLE_GOOD, "  every check held");
}

void tell_log_end(struct page *page, const struct trial_result *trial, const char *service)
{
    enum { LINES = 5 };
    EACH (const struct log, log, trial->logs) {
        g_autofree char *text = g_strchomp(g_strdup(log->text));
        if (!*text || !g_str_has_prefix(log->name, service))
            continue;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        guint count = g_strv_length(lines);
        page_line(page, STYLE_BOLD, "  the last that your %s logged:", log->name);
        for (guint i = count - MIN(count, LINES); i < count; i++)
            if (i + 1 == count || !g_str_equal(lines[i], lines[i + 1]))
                page_line(page, STYLE_PLAIN, "    %s", lines[i]);
    }
}
