/* Builds the samples by hand, as the runner would. */
#include "samples.h"

struct history_event *add_step(struct trial_result *trial, const char *actor, enum step_kind step,
                               const char *label, const char *detail)
{
    int64_t at_us = trial->history->events->len * MILLISECOND_US;
    struct history_event *event =
        history_add(trial->history, EVENT_STEP, at_us, actor, label, detail);
    event->step = step;
    event->n = 1;
    event->peer = g_strdup(step == STEP_CALL ? label : step == STEP_POINT ? NULL : "postgres");
    return event;
}

void add_jump(struct trial_result *trial, int64_t jump_us)
{
    history_add(trial->history, EVENT_JUMP, 0, "clock", "", "")->jump_us = jump_us;
}

struct trial_result *sample_trial(void)
{
    struct trial_result *trial = trial_result_new("kill@relay:after-call:mailer:1");
    add_step(trial, "api", STEP_COMMIT, "migrations", "");
    history_add(trial->history, EVENT_WORKLOAD, 0, "client", "request", "save")->peer =
        g_strdup("api");
    add_step(trial, "api", STEP_COMMIT, "orders+outbox", "");
    add_step(trial, "relay", STEP_READ, "outbox", "");
    struct history_event *call = add_step(trial, "relay", STEP_CALL, "mailer", "POST /send");
    call->witness = g_strdup("o1");
    history_add(trial->history, EVENT_FAULT, 0, "relay", "kill", "after the call");
    history_add(trial->history, EVENT_START, 0, "relay", "", "");
    add_jump(trial, 10 * SECOND_US);
    add_step(trial, "relay", STEP_POINT, "relay/poll", "");
    add_jump(trial, 20 * SECOND_US);
    call = add_step(trial, "relay", STEP_CALL, "mailer", "POST /send");
    call->witness = g_strdup("o1");
    call->again = true;
    call->n = 2;

    struct finding *finding = finding_new("mail", VIOLATION_DUPLICATE_EFFECT, "o1",
                                          g_strdup("o1 took effect twice (2 attempts, 2 effects)"));
    g_ptr_array_add(finding->witnesses, g_strdup("o1"));
    g_ptr_array_add(trial->findings, finding);
    return trial;
}

static void add_trials(struct scenario_result *scenario, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        struct trial_summary summary = {.schedule = g_strdup(""), .reached = true};
        g_ptr_array_add(scenario->trials, g_memdup2(&summary, sizeof summary));
    }
}

struct scenario_result *sample_pass(void)
{
    struct scenario_result *scenario = scenario_result_new("orders", "orders.yaml");
    lines_add(scenario->windows, "api:after-commit:orders+outbox:1");
    lines_add(scenario->windows, "relay:after-call:mailer:1");
    lines_add(scenario->windows, "relay:before-point:relay/before-mark:1");
    lines_add(scenario->windows, "relay:after-call:mailer:2");
    add_trials(scenario, 5);
    scenario->seconds = 0.4;
    scenario->oldest_pending_us = 30 * SECOND_US;
    struct counts counts = {g_strdup("mail"), 10, 13, 11, 3, 1, 0, 0};
    g_ptr_array_add(scenario->counts, g_memdup2(&counts, sizeof counts));
    scenario->clean = trial_result_new("");
    struct reading reading = {g_strdup("two-orders"), g_strdup("2")};
    g_ptr_array_add(scenario->clean->readings, g_memdup2(&reading, sizeof reading));
    return scenario;
}

static void add_violation(struct scenario_result *scenario, struct trial_result *trial,
                          const char *replay)
{
    struct violation violation = {
        .finding = finding_copy(trial->findings->pdata[0]),
        .trial = trial,
        .reproduced = true,
        .trials = 2,
        .replay = g_strdup(replay),
    };
    g_ptr_array_add(scenario->violations, g_memdup2(&violation, sizeof violation));
    scenario->verdict = VERDICT_FAIL;
}

struct scenario_result *sample_failure(void)
{
    struct scenario_result *scenario = sample_pass();
    add_violation(scenario, sample_trial(),
                  "crashwindow replay orders.yaml kill@relay:after-call:mailer:1");
    return scenario;
}

struct scenario_result *sample_inconclusive(void)
{
    struct scenario_result *scenario = scenario_result_new("idle", "idle.yaml");
    scenario->verdict = VERDICT_INCONCLUSIVE;
    lines_add(scenario->reasons, "the clean run has no window");
    return scenario;
}

struct scenario_result *sample_unruly(void)
{
    const char *text = "<b>|\"&\033[2J\a\r\n````\xff\xef\xbf\xbf]]>";
    struct trial_result *trial = trial_result_new("");
    add_step(trial, "a", STEP_CALL, text, text)->witness = g_strdup(text);
    struct finding *finding = finding_new("c", VIOLATION_LOST, text, g_strdup(text));
    g_ptr_array_add(finding->witnesses, g_strdup(text));
    g_ptr_array_add(trial->findings, finding);
    struct log log = {g_strdup(text), g_strdup(text)};
    g_ptr_array_add(trial->logs, g_memdup2(&log, sizeof log));

    struct scenario_result *scenario = scenario_result_new(text, text);
    lines_add(scenario->notes, "%s", text);
    lines_add(scenario->reasons, "%s", text);
    add_violation(scenario, trial, text);
    return scenario;
}

void expect_text(char *actual, const char *expected)
{
    cr_expect_str_eq(actual, expected, "got:\n%s", actual);
    g_free(actual);
}

void expect_part(char *actual, const char *part)
{
    cr_expect(strstr(actual, part), "wanted:\n%s\nin:\n%s", part, actual);
    g_free(actual);
}
