/* Whole searches, over a program that is a function from a schedule to its result. */
#include "explore/conclusion.h"
#include "explore/explorer.h"
#include "fixture.h"

#include <string.h>

TestSuite(explorer, .init = fixture_open, .fini = fixture_close);

/* The strings name the schedules that something happens to, as a part of their text. */
struct plot {
    const char *clean, *recovery;
    const char *failing, *costly, *unreached;
    struct search_limits limits;
    unsigned lanes, budget;
};

static bool concerns(const char *part, const char *schedule)
{
    return part && strstr(schedule, part);
}

static struct trial_result *play(const struct plot *plot, const char *schedule)
{
    struct trial_result *trial = failed_trial(schedule, VIOLATION_LOST);
    if (!concerns(plot->failing, schedule))
        g_ptr_array_set_size(trial->findings, 0);
    trial->faults_struck -= concerns(plot->unreached, schedule);
    trial->cost_an_answer = concerns(plot->costly, schedule);
    history_write(trial->history, "fault", 0);
    history_write(trial->history, plot->recovery ? plot->recovery : "", ~0U);
    return trial;
}

static unsigned runs;

/* Jobs end in a random order. Each trial leaves its schedule in `taken`. */
static struct scenario_result *search(struct plot plot, GPtrArray *taken)
{
    g_autoptr(History) clean = history_new();
    history_write(clean, plot.clean, ~0U);
    g_autoptr(Explorer) explorer = explorer_new(&scenario, clean, plot.limits);
    struct scenario_result *result = scenario_result_new("orders", "orders.yaml");
    g_autoptr(GRand) chance = g_rand_new_with_seed(plot.lanes);
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    for (runs = 0; !plot.budget || runs < plot.budget; runs++) {
        for (struct job *job; running->len < MAX(plot.lanes, 1) && (job = explorer_next(explorer));)
            g_ptr_array_add(running, job);
        if (running->len == 0)
            break;
        struct job *job = g_ptr_array_remove_index(running, g_rand_int(chance) % running->len);
        job->result = play(&plot, job->schedule);
        while ((job = explorer_take(explorer, false))) {
            if (taken)
                g_ptr_array_add(taken, g_strdup(job->schedule));
            struct trial_summary summary = {.schedule = g_strdup(job->schedule),
                                            .reached = !concerns(plot.unreached, job->schedule)};
            g_ptr_array_add(result->trials, g_memdup2(&summary, sizeof summary));
            job_free(job);
        }
    }
    explorer_report(explorer, result);
    conclusion_draw(result);
    return result;
}

static GPtrArray *trials_of(struct plot plot)
{
    GPtrArray *taken = g_ptr_array_new_with_free_func(g_free);
    scenario_result_free(search(plot, taken));
    return taken;
}

static void expect_trials(struct plot plot, const char *lines)
{
    g_autoptr(GPtrArray) taken = trials_of(plot);
    expect_lines(taken, lines);
}

Test(explorer, depth_one_prunes_nothing)
{
    expect_trials((struct plot){.clean = "api read a",
                                .recovery = "api read a",
                                .limits = {.faults = KILL, .depth = 1, .prune = true}},
                  "kill@api:before-read:a:1\nkill@api:after-read:a:1\n");
}

Test(explorer, a_lost_answer_is_tried_again_with_a_client_that_gives_up)
{
    expect_trials((struct plot){.clean = "api commit a",
                                .costly = "before",
                                .limits = {.faults = KILL, .depth = 1, .prune = true}},
                  "kill@api:before-commit:a:1\n"
                  "kill.abandon@api:before-commit:a:1\n"
                  "kill@api:after-commit:a:1\n");
}

Test(explorer, only_a_schedule_that_passed_is_extended)
{
    expect_trials((struct plot){.clean = "api commit a",
                                .recovery = "relay ack b",
                                .failing = "before-commit",
                                .limits = {.faults = KILL, .depth = 2, .prune = true}},
                  "kill@api:before-commit:a:1\n"
                  "kill@api:after-commit:a:1\n"
                  "kill@api:after-commit:a:1,kill@relay:before-ack:b:1\n"
                  "kill@api:after-commit:a:1,kill@relay:after-ack:b:1\n");
}

Test(explorer, depth_two_begins_with_an_error_in_the_recovery_from_a_kill)
{
    g_autoptr(GPtrArray) taken =
        trials_of((struct plot){.clean = "api commit a",
                                .recovery = "relay ack b; api read c",
                                .limits = {.faults = KILL | REFUSE, .depth = 2, .prune = true}});
    cr_expect_str_eq(taken->pdata[4], "kill@api:before-commit:a:1,error@api:before-read:c:1");
}

Test(explorer, pruning_can_be_turned_off)
{
    struct plot plot = {.clean = "api commit a",
                        .recovery = "api read c",
                        .limits = {.faults = KILL, .depth = 2, .prune = true}};
    g_autoptr(GPtrArray) pruned = trials_of(plot);
    plot.limits.prune = false;
    g_autoptr(GPtrArray) whole = trials_of(plot);
    cr_expect(pruned->len == 2 + 2 && whole->len == 2 + 4);
}

Test(explorer, lanes_and_finishing_order_change_nothing)
{
    struct plot plot = {.clean = "api commit a; api reply save; pair publish b; pair commit a",
                        .recovery = "api read c; pair publish b; pair commit a",
                        .failing = "after-publish",
                        .costly = "@api",
                        .unreached = "cut@pair:before-commit",
                        .limits = {.faults = KILL | CUT | REFUSE, .depth = 2, .prune = true}};
    g_autoptr(GPtrArray) serial = trials_of(plot);
    cr_assert_gt(serial->len, 500);
    for (plot.lanes = 2; plot.lanes <= 512; plot.lanes *= 16) {
        g_autoptr(GPtrArray) parallel = trials_of(plot);
        cr_assert_eq(parallel->len, serial->len);
        EACH (const char, schedule, serial)
            cr_assert_str_eq(parallel->pdata[schedule_index], schedule);
    }
}

Test(explorer, a_window_that_never_comes_is_tried_three_times_and_listed)
{
    g_autoptr(ScenarioResult) result =
        search((struct plot){.clean = "api commit a",
                             .unreached = "after",
                             .limits = {.faults = KILL, .depth = 1, .prune = true}},
               NULL);
    cr_expect_eq(runs, 1 + 3);
    expect_lines(result->unreached, "kill@api:after-commit:a:1\n");
    expect_lines(result->reasons, "");
}

Test(explorer, a_try_that_missed_its_window_still_reports_its_findings)
{
    g_autoptr(GPtrArray) taken =
        trials_of((struct plot){.clean = "api commit a",
                                .unreached = "after",
                                .failing = "after",
                                .limits = {.faults = KILL, .depth = 1, .prune = true}});
    cr_expect_eq(taken->len, 1 + 3);
}

Test(explorer, a_step_that_was_never_faulted_is_a_reason)
{
    g_autoptr(ScenarioResult) result =
        search((struct plot){.clean = "api commit a; relay ack b",
                             .unreached = "relay",
                             .limits = {.faults = KILL, .depth = 1, .prune = true}},
               NULL);
    cr_assert_eq(result->reasons->len, 1);
    cr_expect(g_str_has_prefix(result->reasons->pdata[0], "the step \"relay ack b\" could not be"));
}

Test(explorer, a_clean_run_without_windows_is_a_reason)
{
    g_autoptr(ScenarioResult) result = search(
        (struct plot){.clean = "", .limits = {.faults = KILL, .depth = 1, .prune = true}}, NULL);
    expect_lines(result->reasons,
                 "the clean run has no window for the chosen faults, so no fault was tried\n");
}

Test(explorer, a_depth_is_complete_only_after_its_last_trial)
{
    const unsigned depth_after[] = {0, 0, 1, 1, 1, 1, 2};
    struct plot plot = {.clean = "api commit a",
                        .recovery = "relay ack b",
                        .limits = {.faults = KILL, .depth = 2, .prune = true}};
    for (plot.budget = 1; plot.budget < G_N_ELEMENTS(depth_after); plot.budget++) {
        g_autoptr(ScenarioResult) result = search(plot, NULL);
        cr_expect_eq(result->depth_completed, depth_after[plot.budget], "after %u", plot.budget);
    }
}

Test(explorer, only_windows_that_were_tried_are_listed)
{
    g_autoptr(ScenarioResult) result =
        search((struct plot){.clean = "api commit a",
                             .limits = {.faults = KILL, .depth = 1, .prune = true},
                             .budget = 1},
               NULL);
    expect_lines(result->windows, "api:before-commit:a:1\n");
}

Test(explorer, a_search_that_is_cut_short_gives_up_results_that_came_early)
{
    g_autoptr(History) clean = history_new();
    history_write(clean, "api commit a", KILL);
    g_autoptr(Explorer) explorer =
        explorer_new(&scenario, clean, (struct search_limits){.faults = KILL, .depth = 1});
    explorer_next(explorer);
    struct job *second = explorer_next(explorer);
    second->result = failed_trial(second->schedule, VIOLATION_LOST);
    cr_assert_null(explorer_take(explorer, false));
    g_autoptr(Job) taken = explorer_take(explorer, true);
    cr_expect_str_eq(taken->result->schedule, "kill@api:after-commit:a:1");
}
