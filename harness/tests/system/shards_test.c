/* `--shard` and `report`: shards, merged, are one run, and nothing less passes for one. */
#include "sandbox.h"

SANDBOX_SUITE(shards);

#define UPSERT "'sql INSERT INTO a SELECT 1 WHERE NOT EXISTS (SELECT FROM a)' "
#define SOUND BASE, PUPPET(UPSERT), ROWS_IN_A(1)

/* A client that gives up loses the mail, and each retry adds a row: two causes in many trials. */
#define FLAWED                                                                                     \
    BASE, API(UPSERT "'sql INSERT INTO b VALUES (1)' 'post BODY'"),                                \
        "workload: [request: {name: save, to: s, path: /, body: '1'}]\n"                           \
        "checks:\n  rows: {none: SELECT FROM b OFFSET 1}\n  mail:\n    delivery:\n"                \
        "      expected: SELECT v FROM a\n      attempts: SELECT body FROM crashwindow.calls\n"    \
        "      effects: SELECT body FROM crashwindow.calls WHERE effect\n"

/* Leaves out what differs between any two runs: times, and the trials that are told in full. */
static void keep_outcome(json_t *json)
{
    static const char *const fleeting[] = {"seconds", "oldest_pending_us", "story", "trial",
                                           "clean"};
    for (size_t i = 0; i < G_N_ELEMENTS(fleeting); i++)
        json_object_del(json, fleeting[i]);
    const char *key;
    size_t index;
    json_t *part;
    json_object_foreach (json, key, part)
        keep_outcome(part);
    json_array_foreach (json, index, part)
        keep_outcome(part);
}

static char *outcome_in(const char *file)
{
    g_autoptr(json_t) json = json_load_file(file, 0, NULL);
    cr_assert_not_null(json, "%s", file);
    keep_outcome(json);
    return json_dumps(json, JSON_INDENT(1) | JSON_SORT_KEYS);
}

static void run_shard(int status, const char *options, unsigned shard, unsigned shards)
{
    crashwindow(status, "run --jobs 1 %s --shard %u/%u --out %u", options, shard, shards, shard);
}

/* The shards count from `first`, and are merged out of order. */
static void expect_four_shards_make_one_run(int status, const char *options, unsigned first)
{
    crashwindow(status, "run --jobs 1 %s --out whole", options);
    for (unsigned shard = first; shard < first + 4; shard++) {
        int got = shell("crashwindow run --jobs 1 %s --shard %u/4 --out %u", options, shard, shard);
        cr_assert(got == PASS || got == status, "%s", output());
    }
    crashwindow(status, "report 3/report.json %u 1 2", first ? 4 : 0);
    g_autofree char *whole = outcome_in("whole/report.json");
    g_autofree char *merged = outcome_in("crashwindow-out/report.json");
    cr_expect_str_eq(merged, whole, "merged:\n%s\nwhole:\n%s", merged, whole);
}

Test(shards, four_merged_are_one_run_at_depth_1)
{
    WRITE_SCENARIO(FLAWED);
    expect_four_shards_make_one_run(FAILED, "--faults kill s.yaml", 1);
    cr_expect_eq(json_array_size(reported("violations")), 2, "%s", output());
    cr_expect_gt(reported_number("violations.0.trials"), 1);
    cr_expect_gt(reported_number("counts.mail.duplicate_attempts"), 0);
}

Test(shards, four_merged_are_one_run_at_depth_2_with_pruning)
{
    WRITE_SCENARIO(BASE, PUPPET("'post x' 'post y' " INSERT),
                   "checks: {rows: {none: SELECT FROM a OFFSET 2}}\n");
    expect_four_shards_make_one_run(FAILED, "--faults kill --depth 2 s.yaml", 0);
    cr_expect_str_eq(reported_text("violations.0.schedule"),
                     "kill@s:after-commit:a:1,kill@s:after-commit:a:2");
    expect_output("to depth 2\nequivalent to others were left out");
}

/* Two schedules over three shards leave one empty. */
Test(shards, a_lone_shard_says_so_everywhere_and_only_all_of_them_pass)
{
    WRITE_SCENARIO(SOUND);
    for (unsigned shard = 1; shard <= 3; shard++)
        run_shard(PASS, "--faults kill s.yaml", shard, 3);
    expect_output("in this shard only\nshard 3/3 only");
    cr_expect_eq(shell("grep -q 'name=\"s (shard 3/3)\"' 3/junit.xml"), 0);
    cr_expect_eq(shell("grep -q '^# crashwindow: pass in one shard' 3/summary.md"), 0);

    crashwindow(INCONCLUSIVE, "report 2");
    expect_output("2 of the 3 shards are missing: 1, 3 (or 0)");
    crashwindow(INCONCLUSIVE, "report crashwindow-out");
    crashwindow(PASS, "report 1 2 3");
    expect_output("PASS s: 2 windows, 3 trials");
    expect_no_output("shard");

    g_autofree char *before = read_file("crashwindow-out/report.json");
    crashwindow(MISTAKE, "report 1 2 3 2");
    expect_output("2/report.json and 2/report.json are both shard 2 of 3");
    crashwindow(MISTAKE, "report 1 2 crashwindow-out");
    expect_output("the second is a whole run");
    crashwindow(MISTAKE, "report --out 1 1 2 3");
    expect_output("would replace it");
    cr_assert_eq(shell("truncate -s -9 3/report.json"), 0);
    crashwindow(MISTAKE, "report 1 2 3");
    expect_output("3/report.json:\nthe text ends too early");

    crashwindow(PASS, "report crashwindow-out/report.json");
    g_autofree char *after = read_file("crashwindow-out/report.json");
    cr_expect_str_eq(after, before);
}

Test(shards, those_of_other_options_or_another_scenario_are_refused)
{
    WRITE_SCENARIO(SOUND);
    run_shard(PASS, "--faults kill s.yaml", 1, 2);
    run_shard(PASS, "--faults term s.yaml", 2, 2);
    crashwindow(MISTAKE, "report 1 2");
    expect_output("are not shards of one run\n--faults kill\n--faults term");
    WRITE_SCENARIO(BASE, PUPPET(UPSERT));
    run_shard(PASS, "--faults kill s.yaml", 2, 2);
    crashwindow(MISTAKE, "report 1 2");
    crashwindow(MISTAKE, "run --shard 3/2 s.yaml");
    expect_output("--shard: expected I/N");
}

Test(shards, an_expected_violation_is_owed_by_all_of_them_together)
{
    cr_assert_eq(shell("mkdir suite"), 0);
    WRITE_SCENARIO("name: met\nexpect_violation: invariant\n", BASE, PUPPET(INSERT), ROWS_IN_A(1));
    cr_assert_eq(shell("cp s.yaml tables.sql suite"), 0);
    WRITE_SCENARIO("name: unmet\nexpect_violation: invariant\n", SOUND);
    cr_assert_eq(shell("cp s.yaml suite/t.yaml"), 0);
    run_shard(PASS, "--faults kill suite", 0, 2);
    run_shard(PASS, "--faults kill suite", 1, 2);
    crashwindow(FAILED, "report 0 1");
    expect_output("PASS met: caught as expected\nFAIL unmet\nbut found none");
}

Test(shards, one_that_was_cut_short_or_never_started_keeps_the_whole_from_passing)
{
    WRITE_SCENARIO("build: test -z \"$BROKEN\"\n", BASE, PUPPET(UPSERT "'post x'"), ROWS_IN_A(1));
    run_shard(PASS, "--faults kill s.yaml", 1, 2);
    run_shard(INCONCLUSIVE, "--faults kill --budget 1ms s.yaml", 2, 2);
    crashwindow(INCONCLUSIVE, "report 1 2");
    expect_output("the budget ran out before depth 1 was done");

    g_setenv("BROKEN", "yes", true);
    run_shard(MISTAKE, "--faults kill s.yaml", 2, 2);
    crashwindow(INCONCLUSIVE, "report 2 1");
    expect_output("the run ended before this scenario did");
}
