/* `crashwindow replay`: one schedule, cold and under the careful clock, shown in full. */
#include "cli/replay.h"
#include "check/contract/contract.h"

#include "cli/command.h"
#include "explore/offer.h"
#include "model/words.h"
#include "reports/reports.h"

enum { MAX_NEAR_NAMES = 6 };

static gboolean given_keep;
static int given_repeat = 1;

static const GOptionEntry options[] = {
    {"keep", 0, 0, G_OPTION_ARG_NONE, &given_keep,
     "Leave the servers and services up until Ctrl-C, and say how to connect", NULL},
    {"repeat", 0, 0, G_OPTION_ARG_INT, &given_repeat,
     "Run it N times, show the worst run, and count those like it", "N"},
    G_OPTION_ENTRY_NULL,
};

static bool window_fits(const struct scenario *scenario, const struct window *window,
                        GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const struct service_spec, service, scenario->services)
        g_ptr_array_add(names, service->name);
    int index = words_choose((const char *const *)names->pdata, names->len, window->service,
                             "service", error);
    if (index < 0)
        return false;
    const struct service_spec *service = scenario->services->pdata[index];
    if (window->replica > service->replicas)
        return FAIL(error, "service \"%s\" has no replica %u; it has %u", service->name,
                    window->replica, service->replicas);
    return true;
}

static struct schedule *read_schedule(const struct scenario *scenario, const char *text,
                                      GError **error)
{
    g_autoptr(Schedule) schedule = schedule_parse(g_str_equal(text, "clean") ? "" : text, error);
    if (!schedule)
        return NULL;
    EACH (const struct fault, fault, schedule->faults) {
        if (!window_fits(scenario, &fault->window, error))
            return NULL;
    }
    return g_steal_pointer(&schedule);
}

static int likeness(const struct window *a, const struct window *b)
{
    return 8 * g_str_equal(a->service, b->service) + 4 * g_str_equal(a->label, b->label) +
           2 * (a->step == b->step) + (a->side == b->side);
}

static int compare_likeness(const void *left, const void *right, void *wanted)
{
    return likeness(&(*(struct offer *const *)right)->fault.window, wanted) -
           likeness(&(*(struct offer *const *)left)->fault.window, wanted);
}

/* The windows at which that fault could have struck in this trial, the most alike first. */
static char *near_names(const struct scenario *scenario, const struct trial_result *trial,
                        const struct fault *missed)
{
    struct offer_rules rules = {.scenario = scenario, .faults = FAULT_BIT(missed->kind)};
    g_autoptr(GPtrArray) offers = offers_list(trial->history, &rules, &(struct omissions){0});
    g_ptr_array_sort_with_data(offers, compare_likeness, (void *)&missed->window);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    EACH (const struct offer, offer, offers) {
        if (offer->fault.variant == VARIANT_NONE && names->len < MAX_NEAR_NAMES)
            g_ptr_array_add(names, window_text(&offer->fault.window));
    }
    return names->len ? words_list((const char *const *)names->pdata, names->len)
                      : g_strdup("no window");
}

static void explain_miss(const struct scenario *scenario, const struct schedule *schedule,
                         struct trial_result *trial)
{
    if (trial->faults_struck >= schedule->faults->len)
        return;
    const struct fault *missed = schedule->faults->pdata[trial->faults_struck];
    const char *kind = fault_kind_names[missed->kind];
    g_autofree char *name = window_text(&missed->window);
    g_autofree char *near = near_names(scenario, trial, missed);
    lines_add(trial->reasons, "the window %s never came for %s; it could have struck at %s", name,
              kind, near);
}

/* The verdict, the faults that struck, and each finding's check and kind. */
static char *outcome_of(const struct trial_result *trial)
{
    GString *outcome = g_string_new("");
    g_string_printf(outcome, "%d %u", trial_result_verdict(trial), trial->faults_struck);
    EACH (const struct finding, finding, trial->findings)
        g_string_append_printf(outcome, "\n%s %d", finding->check, finding->kind);
    return g_string_free(outcome, false);
}

static struct trial_result *run_repeatedly(struct pool *pool, const char *schedule, GError **error)
{
    struct manner manner = MANNER_CAREFUL;
    manner.keep = given_keep;
    g_autoptr(TrialResult) worst = NULL;
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < given_repeat; i++) {
        g_autoptr(TrialResult) trial = pool_run(pool, schedule, manner, error);
        if (!trial)
            return NULL;
        g_ptr_array_add(outcomes, outcome_of(trial));
        if (!worst || trial_result_verdict(trial) > trial_result_verdict(worst)) {
            trial_result_free(worst);
            worst = g_steal_pointer(&trial);
        }
    }
    g_assert(worst);
    g_autofree char *shown = outcome_of(worst);
    unsigned alike = 0;
    EACH (const char, outcome, outcomes)
        alike += g_str_equal(outcome, shown);
    if (given_repeat > 1)
        lines_add(worst->notes, "%u of %d runs ended this way", alike, given_repeat);
    return g_steal_pointer(&worst);
}

static struct trial_result *run_schedule(struct solo *solo, const struct schedule *schedule,
                                         GError **error)
{
    g_autoptr(TrialResult) clean = NULL;
    if (schedule->faults->len > 0) {
        clean = solo_clean_run(solo, error);
        if (!clean || !pool_set_baseline(solo->pool, clean, error))
            return NULL;
    }
    g_autofree char *text = schedule_text(schedule);
    struct trial_result *trial = run_repeatedly(solo->pool, text, error);
    if (!trial)
        return NULL;
    explain_miss(solo->scenario, schedule, trial);
    if (clean && verdict_for_faults(clean) == VERDICT_FAIL)
        lines_add(trial->reasons, "the clean run fails; replay the schedule `clean` to see how");
    if (clean) {
        EACH (const char, reason, clean->reasons)
            lines_add(trial->reasons, "%s", reason);
    }
    return trial;
}

static void keep_up(struct pool *pool, GError **error)
{
    g_autofree char *help = pool_keep(pool, error);
    if (!help)
        return;
    printf("\nThe servers and services stay up until Ctrl-C. To connect:\n%s\n", g_strchomp(help));
    fflush(stdout);
    pool_serve(pool, error);
}

struct trial_result *replay_trial(struct solo *solo, const char *text, GError **error)
{
    g_autoptr(Schedule) schedule = read_schedule(solo->scenario, text, error);
    return schedule && solo_start(solo, error) ? run_schedule(solo, schedule, error) : NULL;
}

enum verdict replay_show(struct solo *solo, const char *text, GError **error)
{
    g_autoptr(TrialResult) trial = replay_trial(solo, text, error);
    if (!trial)
        return VERDICT_INCONCLUSIVE;
    struct terminal terminal = terminal_new(stdout);
    terminal_trial(&terminal, solo->scenario->name, trial);
    if (given_keep)
        keep_up(solo->pool, error);
    return trial_result_verdict(trial);
}

static enum verdict replay(char **operands, GError **error)
{
    struct solo solo;
    enum verdict verdict = VERDICT_INCONCLUSIVE;
    if (given_repeat < 1 || (given_repeat > 1 && given_keep)) {
        (void)FAIL(error, "--repeat takes a number from 1, and cannot go with --keep");
        return verdict;
    }
    if (solo_load(&solo, operands[0], error))
        verdict = replay_show(&solo, operands[1], error);
    solo_close(&solo, error);
    return verdict;
}

const struct command replay_command = {
    .name = "replay",
    .operands = "FILE SCHEDULE",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Run one schedule, and show its timeline and logs",
    .details = "A schedule is FAULT[.VARIANT]@SERVICE[.REPLICA]:SIDE-STEP:LABEL:N, several joined\n"
               "by commas, or `clean` for no fault.\n\n"
               "Example: crashwindow replay orders.yaml kill@relay:after-call:mailer:1\n",
    .options = options,
    .run = replay,
};
