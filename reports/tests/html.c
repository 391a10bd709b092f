/* What can be said of report.html without a browser. The rest is in browser/. */
#include "model/digest.h"
#include "reports/formats.h"
#include "samples.h"

static unsigned occurrences(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

Test(html, unruly_text_adds_no_markup_and_no_control_bytes)
{
    g_autoptr(RunResult) tame = run_result_new();
    g_autoptr(RunResult) unruly = run_result_new();
    g_ptr_array_add(tame->scenarios, sample_failure());
    g_ptr_array_add(unruly->scenarios, sample_unruly());
    g_autofree char *expected = html_report(tame);
    g_autofree char *html = html_report(unruly);
    cr_expect_eq(occurrences(html, "<"), occurrences(expected, "<"));
    cr_expect(g_utf8_validate(html, -1, NULL) && !strpbrk(html, "\033\a\r"));
    cr_expect(strstr(html, "\\u003cb>") && !strstr(html, "\\u001") && !strstr(html, "\\u0007"));
}

/* Every trial fails in words and steps of its own, so that nothing can be shared. */
static void expect_small_page(unsigned depth)
{
    g_autoptr(RunResult) run = run_result_new();
    struct scenario_result *scenario = sample_failure();
    g_ptr_array_add(run->scenarios, scenario);
    g_autoptr(TrialResult) trial = sample_trial();
    g_autoptr(Schedule) schedule = schedule_parse(trial->schedule, NULL);
    g_autofree char *digest = digest_of(trial->history, schedule);
    for (unsigned i = 1; i <= 50000; i++) {
        g_ptr_array_add(scenario->windows,
                        g_strdup_printf("relay:after-commit:orders+outbox:%u", i));
        GString *faults = g_string_new(NULL);
        for (unsigned level = 0; level < depth; level++)
            g_string_append_printf(faults, "%skill@relay:after-commit:orders+outbox:%u",
                                   level ? "," : "", i);
        struct trial_summary summary = {
            .schedule = g_string_free(faults, false),
            .verdict = VERDICT_FAIL,
            .attempts = 1000,
            .duplicate_attempts = 10,
            .oldest_pending_us = HOUR_US + i * MILLISECOND_US,
            .problem = g_strdup_printf("mail: 0b6f3f0e-8c1d-4a57-9d52-%012u took effect twice", i),
            .story = g_strdup_printf("%s\nack\trelay\t0\tjobs\t%u\tredis\t\t1\t0\t0", digest, i),
            .seconds = 1.5,
        };
        g_ptr_array_add(scenario->trials, g_memdup2(&summary, sizeof summary));
    }
    g_autofree char *html = html_report(run);
    cr_expect_lt(strlen(html), 5000000, "%zu bytes", strlen(html));
    cr_log_info("depth %u: %zu bytes", depth, strlen(html));
}

Test(html, fifty_thousand_trials_take_under_five_megabytes)
{
    expect_small_page(1);
    expect_small_page(3);
}
