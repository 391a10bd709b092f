/* Grades the learner's work: the lesson's scenarios, with that work in the place of one service. */
#include "cli/command.h"
#include "cli/home.h"
#include "cli/learn/desk.h"
#include "cli/learn/sitting.h"
#include "cli/learn/telling.h"
#include "cli/replay.h"
#include "model/secrets.h"
#include "reports/evidence.h"
#include "reports/reports.h"
#include "runner/search.h"
#include "scenario/loader.h"

/* A wrong answer is often an endless loop, and its verdict should not take long. The clock moves
 * only while all wait, so calls are made slow. The contracts state this horizon. */
static void bound_loops(struct scenario *scenario)
{
    scenario->recover_within_us = MIN(scenario->recover_within_us, 10 * MINUTE_US);
    EACH (struct sink_spec, sink, scenario->sinks)
        sink->delay_us = MAX(sink->delay_us, 3 * SECOND_US);
}

static bool stand_in(struct scenario *scenario, const struct lesson *lesson,
                     const struct test *test, const char *command, GError **error)
{
    struct service_spec *service =
        (struct service_spec *)scenario_service(scenario, lesson->service);
    if (!service)
        return FAIL(error, "%s has no service \"%s\"", scenario->file, lesson->service);
    service->run = scenario_text(scenario, command);
    service->cwd = scenario_own(scenario, g_get_current_dir(), g_free);
    scenario->name = scenario_text(scenario, test->name);
    bound_loops(scenario);
    return faults_option(test->faults, &scenario->faults, error);
}

/* One scenario for each of the lesson's tests. */
static GPtrArray *prepare(const struct sitting *sitting, GError **error)
{
    const struct lesson *lesson = sitting->lesson;
    g_autofree char *command = sitting->run ? g_strdup(sitting->run) : desk_build(lesson, error);
    if (!command)
        return NULL;
    g_setenv("PRACTICE", "practice", true); /* The other services are the reference's. */
    g_autoptr(GPtrArray) suite = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
    EACH (const struct test, test, lesson->tests) {
        g_autofree char *file = home_shared(test->scenario, error);
        g_autoptr(Scenario) scenario = file ? scenario_load(file, error) : NULL;
        if (!scenario || !stand_in(scenario, lesson, test, command, error))
            return NULL;
        g_ptr_array_add(suite, g_steal_pointer(&scenario));
    }
    return g_steal_pointer(&suite);
}

/* `crashwindow replay` would run the scenario's own service, not the learner's. */
static void redirect_replays(const struct sitting *sitting, unsigned test_number,
                             struct scenario_result *result)
{
    g_autofree char *command = sitting->run ? secrets_hide(sitting->run) : NULL;
    g_autofree char *run = command ? shell_word(command) : NULL;
    EACH (struct violation, violation, result->violations) {
        const char *schedule = violation->trial->schedule;
        g_free(violation->replay);
        violation->replay =
            g_strdup_printf("crashwindow learn replay %u %s%s%s", test_number,
                            *schedule ? schedule : "clean", run ? " --run " : "", run ? run : "");
    }
}

/* One story is enough to think about: the kind that the lesson is about, if that was found. */
static void tell_failure(struct page *page, const struct lesson *lesson,
                         const struct scenario_result *result)
{
    const struct violation *shown = result->violations->pdata[0];
    EACH (const struct violation, violation, result->violations) {
        if (g_str_equal(violation_kind_names[violation->finding->kind], lesson->starter_finds)) {
            shown = violation;
            break;
        }
    }
    page_line(page, STYLE_PLAIN, "%s. %s:", result->name,
              *shown->trial->schedule ? "This is one of the trials that broke it"
                                      : "It broke even with no crash or other fault");
    page_end_line(page);
    tell_trial(page, shown->trial);
    tell_log_end(page, shown->trial, lesson->service);
    page_line(page, STYLE_DIM, "  in full: %s", shown->replay);
}

static void show_result(struct terminal *terminal, const struct lesson *lesson,
                        const struct scenario_result *result)
{
    g_auto(Page) page = page_new(terminal->colour);
    page_verdict(&page, result->verdict);
    if (result->violations->len > 0) {
        tell_failure(&page, lesson, result);
    } else {
        page_line(&page, STYLE_PLAIN, "%s: %u trial%s", result->name, result->trials->len,
                  plural(result->trials->len));
        page_remarks(&page, STYLE_DOUBT, "reason", result->reasons);
    }
    fputs(page.text->str, stdout);
    fflush(stdout);
}

/* Stops at the first that does not pass. */
static void take_tests(const struct sitting *sitting, struct pool *pool, const GPtrArray *suite,
                       struct run_result *run, GError **error)
{
    struct terminal terminal = terminal_new(stdout);
    EACH (const struct scenario, scenario, suite) {
        struct search_options search = {
            .limits = {.faults = scenario->faults, .depth = scenario->depth, .prune = true},
            .deadline_us = G_MAXINT64,
            .on_progress = show_progress,
            .context = &terminal,
        };
        struct scenario_result *result = scenario_result_new(scenario->name, scenario->file);
        g_ptr_array_add(run->scenarios, result);
        bool searched = search_scenario(pool, scenario, &search, result, error);
        terminal_clear(&terminal);
        if (!searched)
            return;
        redirect_replays(sitting, scenario_index + 1, result);
        show_result(&terminal, sitting->lesson, result);
        if (result->verdict != VERDICT_PASS)
            return;
    }
}

static void conclude(const struct sitting *sitting, enum verdict verdict)
{
    const struct lesson *lesson = sitting->lesson;
    if (verdict != VERDICT_PASS) {
        printf("\nLesson %u is not passed yet: %s\n\nNext:\n", lesson->number,
               verdict == VERDICT_FAIL ? "the story above shows what broke."
                                       : "the run proved too little, for the reason above.");
        suggest_step("read the task again", "task");
        suggest_step("if you are stuck", "hint 1");
        return;
    }
    printf("\nLesson %u passed: every check held in every trial.\n\nNext:\n", lesson->number);
    suggest_step("compare yours with the reference's, and read why", "solution");
    if (lesson->number < sitting->lessons->len)
        suggest_step("the next lesson", "start %u", lesson->number + 1);
    else
        puts("That was the last lesson. `crashwindow init` starts on a service of your own.");
}

enum verdict learn_check(const struct sitting *sitting, GError **error)
{
    g_autoptr(GPtrArray) suite = prepare(sitting, error);
    struct pool *pool = suite ? pool_new(suite, sitting->jobs, error) : NULL;
    if (!pool)
        return VERDICT_INCONCLUSIVE;
    g_autoptr(RunResult) run = run_result_new();
    take_tests(sitting, pool, suite, run, error);
    if (!pool_close(pool, *error ? NULL : error) || *error ||
        !reports_write(run, "crashwindow-out", error))
        return VERDICT_INCONCLUSIVE;
    conclude(sitting, run_result_verdict(run));
    return run_result_verdict(run);
}

enum verdict learn_replay(const struct sitting *sitting, GError **error)
{
    unsigned number = 1;
    if (!count_option("test", sitting->operands[0], sitting->lesson->tests->len, &number, error))
        return VERDICT_INCONCLUSIVE;
    struct solo solo = {.suite = prepare(sitting, error)};
    if (!solo.suite)
        return VERDICT_INCONCLUSIVE;
    solo.scenario = solo.suite->pdata[number - 1];
    enum verdict verdict = replay_show(&solo, sitting->operands[1], error);
    solo_close(&solo, error);
    return verdict;
}
