/* Every scenario that ships with the project, under all of its faults. */
#include "../flaws.h"
#include "../sandbox.h"

TestSuite(scenarios, .init = sandbox_enter, .fini = sandbox_leave, .timeout = 3600);

#define ONE_PLAN "\"$SCENARIOS\"/practice/one-plan.yaml"

FLAW_TESTS(scenarios, 20)

Test(scenarios, the_reference_passes_its_own)
{
    crashwindow(PASS, "run \"$SCENARIOS\"/practice");
}

/* Of each trial and each violation, one a line. */
static char *verdicts_of(const json_t *scenario)
{
    static const char *const members[] = {"schedule", "verdict", "check", "kind"};
    GString *list = g_string_new("");
    g_autoptr(json_t) rows = json_copy(json_object_get(scenario, "trial_summaries"));
    json_array_extend(rows, json_object_get(scenario, "violations"));
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
            const char *text = json_string_value(json_object_get(row, members[i]));
            g_string_append_printf(list, "%s ", text ? text : "");
        }
        g_string_append_c(list, '\n');
    }
    return g_string_free(list, false);
}

static void expect_the_same_cold(const json_t *flaws)
{
    crashwindow(PASS, "run --cold --out cold \"$SCENARIOS\"/flaws");
    g_autoptr(json_t) report = json_load_file("cold/report.json", 0, NULL);
    size_t index;
    const json_t *flaw;
    json_array_foreach (flaws, index, flaw) {
        g_autofree char *warm = verdicts_of(flaw);
        g_autofree char *cold =
            verdicts_of(json_array_get(json_object_get(report, "scenarios"), index));
        cr_expect_str_eq(warm, cold, "%s, warm:\n%s\ncold:\n%s",
                         json_string_value(json_object_get(flaw, "name")), warm, cold);
    }
}

Test(scenarios, each_flaw_is_caught_alike_warm_and_cold_and_replays_the_same_way)
{
    crashwindow(PASS, "run \"$SCENARIOS\"/flaws");
    g_autoptr(json_t) report = json_load_file("crashwindow-out/report.json", 0, NULL);
    const json_t *flaws = json_object_get(report, "scenarios"), *flaw;
    cr_assert_geq(json_array_size(flaws), 30);
    expect_the_same_cold(flaws);
    size_t index;
    json_array_foreach (flaws, index, flaw) {
        const json_t *violation = json_array_get(json_object_get(flaw, "violations"), 0);
        const char *replay = json_string_value(json_object_get(violation, "replay"));
        cr_expect_eq(shell("%s --repeat 10", replay), FAILED, "%s", output());
        expect_output("10 of 10 runs ended this way");
    }
}

Test(scenarios, the_reference_passes_those_of_the_flaws)
{
    g_setenv("PRACTICE", "practice", true);
    crashwindow(PASS, "run --no-expect \"$SCENARIOS\"/flaws");
}

Test(scenarios, the_python_outbox_passes_all_default_faults)
{
    copy_example("python-outbox");
    crashwindow(PASS, "run --faults kill,term,cut,error,stall,freeze,duplicate,outage outbox.yaml");
}

Test(scenarios, its_broken_twin_fails)
{
    copy_example("python-outbox");
    crashwindow(FAILED, "run broken.yaml");
    cr_expect_str_eq(reported_text("violations.0.kind"), "lost");
}

/* Threads, because a child would count as left behind. They end with the test's process. */
static void *spin(void *unused)
{
    for (volatile bool busy = true; busy;)
        continue;
    return unused;
}

Test(scenarios, window_names_are_the_same_in_fifty_runs_idle_or_busy)
{
    enum { RUNS = 50 };
    g_autofree char *first = NULL;
    for (unsigned i = 0; i < RUNS; i++) {
        for (unsigned core = 0; i == RUNS / 2 && core < g_get_num_processors(); core++)
            g_thread_unref(g_thread_new("spin", spin, NULL));
        crashwindow(PASS, "run --faults kill " ONE_PLAN);
        g_autofree char *names = json_dumps(reported("window_names"), 0);
        if (!first)
            first = g_strdup(names);
        cr_assert_str_eq(names, first, "run %u:\n%s\nrun 1:\n%s", i + 1, names, first);
    }
}

static char *violations(void)
{
    GString *list = g_string_new("");
    size_t index;
    const json_t *found = reported("violations"), *violation;
    json_array_foreach (found, index, violation)
        g_string_append_printf(list, "%s %s\n",
                               json_string_value(json_object_get(violation, "check")),
                               json_string_value(json_object_get(violation, "kind")));
    return g_string_free(list, false);
}

#define PUSHED_TWICE_AT_MOST(list)                                                                 \
    "  " list ":\n    none: SELECT FROM crashwindow.messages WHERE outcome = 'arrived'\n"          \
    "      AND topic = '" list "' OFFSET 2\n"

/* Each start pushes onto both lists, so only a second restart makes a list too long. */
Test(scenarios, pruning_hides_no_violation_at_depth_2)
{
    RUN(FAILED, "--faults kill --depth 2", BASE, "redis: {}\n",
        PUPPET("'redis LPUSH x 1' 'redis LPUSH y 1' 'post hi' " INSERT), "checks:\n",
        PUSHED_TWICE_AT_MOST("x"), PUSHED_TWICE_AT_MOST("y"),
        "  rows: {none: SELECT FROM a OFFSET 2}\n");
    g_autofree char *pruned = violations();
    json_int_t trials = reported_number("trials");
    cr_expect_eq(json_array_size(reported("violations")), 3, "%s", pruned);

    crashwindow(FAILED, "run --faults kill --depth 2 --no-prune s.yaml");
    g_autofree char *unpruned = violations();
    cr_expect_str_eq(pruned, unpruned);
    cr_expect_gt(reported_number("trials"), trials);
}
