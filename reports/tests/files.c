/* The report folder and each format in it. */
#include "model/result_json.h"
#include "reports/formats.h"
#include "samples.h"

#include <unistd.h>

static struct run_result *run_of(struct scenario_result *first, struct scenario_result *second)
{
    struct run_result *run = run_result_new();
    g_ptr_array_add(run->scenarios, first);
    g_ptr_array_add(run->scenarios, second);
    return run;
}

static json_t *parsed_report(const struct run_result *run)
{
    g_autofree char *text = json_report(run);
    json_t *report = json_loads(text, 0, NULL);
    cr_assert_not_null(report);
    return report;
}

Test(files, json_has_the_public_fields_and_the_whole_trial)
{
    g_autoptr(RunResult) run = run_of(sample_failure(), sample_inconclusive());
    g_autoptr(json_t) report = parsed_report(run);
    int format, windows, trials, duplicates, lost, reproduced;
    const char *verdict, *kind, *schedule, *reason;
    json_t *trial;
    cr_assert_eq(json_unpack(report,
                             "{s:i, s:s, s:[{s:i, s:i, s:{s:{s:i, s:i}}, s:[{s:s, s:s, s:b, s:o}]},"
                             "{s:[s]}]}",
                             "format", &format, "verdict", &verdict, "scenarios", "windows",
                             &windows, "trials", &trials, "counts", "mail", "duplicate_attempts",
                             &duplicates, "lost", &lost, "violations", "kind", &kind, "schedule",
                             &schedule, "reproduced", &reproduced, "trial", &trial, "reasons",
                             &reason),
                 0);
    cr_expect(format == 1 && windows == 4 && trials == 5 && duplicates == 3 && lost == 0);
    cr_expect(reproduced);
    cr_expect_str_eq(verdict, "fail");
    cr_expect_str_eq(kind, "duplicate-effect");
    cr_expect_str_eq(schedule, "kill@relay:after-call:mailer:1");
    cr_expect_str_eq(reason, "the clean run has no window");
    g_autoptr(TrialResult) copy = trial_result_from_json(trial, NULL);
    cr_expect_eq(copy->history->events->len, 11);
}

Test(files, junit_counts_inconclusive_as_an_error)
{
    g_autoptr(RunResult) run = run_of(sample_failure(), sample_inconclusive());
    g_ptr_array_add(run->scenarios, sample_pass());
    expect_part(junit_report(run), "<testsuite name=\"crashwindow\" tests=\"3\" failures=\"1\" "
                                   "errors=\"1\" time=\"0.800\">");
    expect_part(junit_report(run), "<failure type=\"duplicate-effect\" message=\"mail: o1 took");
    expect_part(junit_report(run),
                "<error type=\"inconclusive\" message=\"the clean run has no window\">");
    expect_part(junit_report(run), "name=\"orders\" time=\"0.400\">\n      <system-out>PASS");
}

Test(files, a_services_words_attach_no_file_to_junit)
{
    struct scenario_result *scenario = sample_pass();
    lines_add(scenario->notes, "[[ATTACHMENT|notes.txt]]");
    g_autoptr(RunResult) run = run_of(scenario, sample_pass());
    expect_part(junit_report(run), "note: [[ATTACHMENT |notes.txt]]");
}

Test(files, markdown_has_a_row_and_an_account_for_each_scenario)
{
    g_autoptr(RunResult) run = run_of(sample_pass(), sample_failure());
    expect_part(markdown_report(run), "# crashwindow: fail\n");
    expect_part(markdown_report(run),
                "| orders | pass | 4 | 5 | 0.40s |  |\n"
                "| orders | **fail** | 4 | 5 | 0.40s | mail: o1 took effect twice (2 attempts, 2 "
                "effects) |\n\n## orders\n\n```text\nFAIL  orders");
}

Test(files, unruly_text_stays_text)
{
    g_autoptr(RunResult) run = run_of(sample_unruly(), sample_pass());
    json_decref(parsed_report(run));

    g_autofree char *xml = junit_report(run);
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    cr_expect(g_markup_parse_context_parse(parser, xml, -1, NULL) &&
              g_markup_parse_context_end_parse(parser, NULL));
    cr_expect(!strstr(xml, "<b>") && !strstr(xml, "&#x") && !strstr(xml, "\xef\xbf\xbf"));

    expect_part(markdown_report(run), "\n| \\<b\\>\\|\"\\& \\[2J   \\`\\`\\`\\`\uFFFD \\]\\]\\> |");
    expect_part(markdown_report(run), "\n`````text\n");
}

static char *take_file(const char *path)
{
    char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL) && remove(path) == 0, "%s", path);
    return text;
}

Test(files, reports_replace_their_own_files_and_no_others)
{
    g_autofree char *root = g_dir_make_tmp("crashwindow-test-XXXXXX", NULL);
    cr_assert_eq(chdir(root), 0);
    g_autoptr(RunResult) run = run_of(sample_pass(), sample_pass());
    cr_assert(reports_write(run, "out", NULL));
    cr_assert(g_file_set_contents("out/mine", "kept", -1, NULL));
    g_ptr_array_add(run->scenarios, sample_failure());
    cr_assert(reports_write(run, "out", NULL));

    g_autoptr(GError) error = NULL;
    cr_assert_not(reports_write(run, "out/mine", &error));
    cr_expect_str_eq(error->message, "cannot create the report folder out/mine: Not a directory");

    expect_text(take_file("out/mine"), "kept");
    expect_part(take_file("out/report.json"), "\"verdict\": \"fail\"");
    expect_part(take_file("out/junit.xml"), "failures=\"1\"");
    expect_part(take_file("out/summary.md"), "# crashwindow: fail");
    expect_part(take_file("out/report.html"), "<title>crashwindow: fail</title>");
    cr_expect(remove("out") == 0 && remove(root) == 0, "something else was left in the folder");
}
