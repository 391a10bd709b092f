/* Exit statuses, and what the user is told with each. */
#include "sandbox.h"
#include "wire/socket.h"

SANDBOX_SUITE(verdict);

#define UPSERT "'sql INSERT INTO a SELECT 1 WHERE NOT EXISTS (SELECT FROM a)' "
#define REQUEST "workload: [request: {name: save, to: s, path: /, body: '1'}]\n"
#define DUAL_WRITE                                                                                 \
    BASE, API(UPSERT "'post BODY'"),                                                               \
        "checks:\n  mail:\n    delivery:\n"                                                        \
        "      effects: SELECT body FROM crashwindow.calls WHERE effect\n"

Test(verdict, a_correct_service_passes_and_gets_its_reports)
{
    RUN(PASS, "--faults kill", BASE, PUPPET(UPSERT), ROWS_IN_A(1));
    expect_output("PASS s: 2 windows, 3 trials\nbefore-commit:a after-commit:a");
    cr_expect_str_eq(reported_text("verdict"), "pass");
    cr_expect(g_file_test("crashwindow-out/junit.xml", G_FILE_TEST_EXISTS));
}

Test(verdict, a_broken_service_fails_with_its_story)
{
    RUN(FAILED, "--faults kill", BASE, PUPPET(INSERT), ROWS_IN_A(1));
    expect_output("FAIL s: rows\ns commit a\ns KILLED\ns restart\ns commit a\n"
                  "replay: crashwindow replay s.yaml kill@s:after-commit:a:1");
    cr_expect_str_eq(reported_text("violations.0.kind"), "invariant");
}

Test(verdict, a_failing_clean_run_is_reported_before_any_fault)
{
    RUN(FAILED, "", BASE, PUPPET(INSERT), ROWS_IN_A(2));
    cr_expect_str_eq(reported_text("violations.0.schedule"), "");
    cr_expect_eq(reported_number("trials"), 1);
}

Test(verdict, an_expected_violation_that_is_not_found_fails)
{
    RUN(FAILED, "--faults kill", "expect_violation: lost\n", BASE, PUPPET(UPSERT));
    expect_output("expected a violation of kind lost");
}

Test(verdict, work_still_pending_is_stuck)
{
    RUN(FAILED, "", BASE, PUPPET(INSERT), "pending: SELECT v FROM a\n");
    cr_expect_str_eq(reported_text("violations.0.kind"), "stuck");
    expect_output("20s");
}

Test(verdict, a_duplicate_long_after_the_checks_first_hold_is_seen)
{
    REPLAY(FAILED, "clean", TABLES, PUPPET(INSERT "'sleep 18000' " INSERT), ROWS_IN_A(1));
}

Test(verdict, a_retry_with_another_receipt_fails_even_if_the_first_was_withheld)
{
    REPLAY(FAILED, "cut@s:before-reply:save:1", BASE, API(""),
           "workload: [request: {name: save, to: s, path: /, receipt: [pid]}]\n");
    expect_output("receipts");
}

Test(verdict, same_as_clean_sees_a_changed_row)
{
    REPLAY(FAILED, "kill@s:before-commit:a:1", BASE, PUPPET(INSERT),
           "checks: {ids: {same_as_clean: SELECT id FROM a}}\n");
}

Test(verdict, a_run_check_fails_with_its_output)
{
    REPLAY(FAILED, "clean", BASE, PUPPET(INSERT), "checks: {cache: {run: echo stale; exit 1}}\n");
    expect_output("cache\nstale");
}

Test(verdict, a_retrying_client_heals_a_dual_write)
{
    REPLAY(PASS, "kill@s:after-commit:a:1", DUAL_WRITE, "      expected: SELECT v FROM a\n",
           REQUEST);
    expect_output("client retry save");
}

Test(verdict, a_client_that_gives_up_exposes_a_dual_write)
{
    RUN(FAILED, "--faults kill", DUAL_WRITE, "      expected: SELECT v FROM a\n", REQUEST);
    cr_expect_str_eq(reported_text("violations.0.schedule"), "kill.abandon@s:after-commit:a:1");
    cr_expect_str_eq(reported_text("violations.0.kind"), "lost");
}

Test(verdict, an_abandoned_request_is_not_owed_to_a_fixed_list)
{
    REPLAY(PASS, "kill.abandon@s:before-commit:a:1", DUAL_WRITE,
           "      expected: VALUES (1)\n"
           "  rows: {sql: SELECT count(*) FROM a, is: 1}\n"
           "  same: {same_as_clean: SELECT v FROM a}\n"
           "  script: {run: 'test -n \"$(psql -Atc \"TABLE a\")\"'}\n",
           REQUEST);
    expect_output("client abandon save");
}

Test(verdict, an_abandoned_request_still_meets_none_checks)
{
    REPLAY(FAILED, "kill.abandon@s:after-commit:a:1", BASE, API(INSERT "'sql DELETE FROM a'"),
           REQUEST, "checks: {half: {none: TABLE a}}\n");
}

Test(verdict, a_client_that_always_retries_never_abandons)
{
    RUN(PASS, "--faults kill", BASE, API(""),
        "workload: [request: {to: s, path: /, retry: always}]\n");
    g_autofree char *trials = json_dumps(reported("trial_summaries"), 0);
    cr_expect(strstr(trials, "kill@") && !strstr(trials, "abandon"), "%s", trials);
}

Test(verdict, bad_usage_is_a_mistake)
{
    crashwindow(MISTAKE, "rnu");
    crashwindow(MISTAKE, "run missing.yaml");
    REPLAY(MISTAKE, "kill@nobody:after-commit:a:1", BASE, PUPPET(INSERT));
}

Test(verdict, a_scenario_mistake_names_its_line_and_the_nearest_key)
{
    RUN(MISTAKE, "", "services:\n  s:\n    rnu: puppet\n");
    expect_output("s.yaml:3:\ndid you mean \"run\"");
}

Test(verdict, a_service_that_will_not_start_shows_its_last_lines)
{
    RUN(MISTAKE, "", PUPPET("'say first words' 'say last words' 'exit 7'"), BASE);
    expect_output("s.yaml:2:\ndid not start\nstatus 7\nfirst words\nlast words");
}

Test(verdict, a_program_that_does_not_exist_is_named)
{
    RUN(MISTAKE, "", "services: {s: {run: no-such-program}}\n");
    expect_output("did not start\nno-such-program");
}

Test(verdict, bad_sql_in_a_check_names_its_line)
{
    RUN(MISTAKE, "", "checks:\n  typo: {none: SELECT * FROM ordres}\n", BASE, PUPPET(INSERT));
    expect_output("s.yaml:2:\ntypo\nordres");
}

Test(verdict, bad_sql_in_the_schema_names_its_file)
{
    write_file("tables.sql", "CREATE TABLE a (v int);\nCREATE TABEL b ();\n");
    RUN(MISTAKE, "", BASE, PUPPET(INSERT));
    expect_output("tables.sql\nTABEL");
}

Test(verdict, going_round_the_proxy_is_inconclusive)
{
    int port = 0;
    cr_assert_geq(socket_listen_tcp(&port), 0);
    g_autofree char *scenario = g_strdup_printf(
        BASE "services: {s: {run: \"puppet " INSERT "'post hi'\", env: {SINK: '%d'}}}\n", port);
    RUN(INCONCLUSIVE, "--faults kill", scenario);
    expect_output("s went round the proxy, to 127.0.0.1:");
}

Test(verdict, a_program_without_the_library_is_found_going_round_the_proxy)
{
    int port = 0;
    cr_assert_geq(socket_listen_tcp(&port), 0);
    g_autofree char *scenario =
        g_strdup_printf(BASE "services: {s: {run: \"env -u LD_PRELOAD puppet " INSERT
                             "'post hi'\", env: {SINK: '%d'}}}\n",
                        port);
    g_autofree char *sentence = g_strdup_printf("s went round the proxy, to 127.0.0.1:%d", port);
    RUN(INCONCLUSIVE, "--faults kill", scenario);
    expect_output(sentence);
}

Test(verdict, a_service_that_never_connects_is_inconclusive)
{
    RUN(INCONCLUSIVE, "--faults kill", BASE, PUPPET(UPSERT), SERVICE("hermit", "puppet"));
    expect_output("hermit never used a server");
}

Test(verdict, no_window_is_inconclusive)
{
    RUN(INCONCLUSIVE, "", BASE, PUPPET("'sql TABLE a'"));
    expect_output("no window");
    cr_expect_str_eq(reported_text("verdict"), "inconclusive");
}

Test(verdict, expecting_nothing_is_inconclusive)
{
    RUN(INCONCLUSIVE, "--faults kill", BASE, PUPPET(UPSERT),
        "checks: {mail: {delivery: {expected: TABLE b, effects: TABLE b}}}\n");
    expect_output("`expected` returned no rows");
}

Test(verdict, a_spent_budget_is_inconclusive)
{
    RUN(INCONCLUSIVE, "--budget 1ms", BASE, PUPPET(UPSERT));
    expect_output("the budget ran out before depth 1");
}

Test(verdict, a_step_that_never_comes_again_is_inconclusive)
{
    RUN(INCONCLUSIVE, "--faults kill", BASE, PUPPET("'sql TABLE a'"),
        SERVICE("once",
                "echo >>starts; [ $(wc -l <starts) = 2 ] && exec puppet " INSERT "; puppet"));
    expect_output("could not be faulted");
}

Test(verdict, replaying_a_window_that_never_comes_is_inconclusive)
{
    REPLAY(INCONCLUSIVE, "kill@s:after-commit:b:1", BASE, PUPPET(INSERT));
    expect_output("never came\ns:after-commit:a:1");
}

Test(verdict, reports_replace_only_earlier_reports)
{
    write_file("notes.txt", "mine");
    RUN(PASS, "--faults kill --out .", BASE, PUPPET(INSERT));
    crashwindow(PASS, "run --jobs 1 --faults kill --out . s.yaml");
    write_file("summary.md", "mine");
    crashwindow(MISTAKE, "run --jobs 1 --faults kill --out . s.yaml");
    expect_output("summary.md is not a report");
    g_autofree char *summary = read_file("summary.md"), *notes = read_file("notes.txt");
    cr_expect(g_str_equal(summary, "mine") && g_str_equal(notes, "mine"));
}
