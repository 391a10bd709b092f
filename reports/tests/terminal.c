/* The terminal's text, as a pipe gets it and as a TTY does. */
#include "samples.h"

#include <fcntl.h>
#include <unistd.h>

static char *buffer;
static size_t buffer_size;
static struct terminal screen;

static void open_screen(void)
{
    screen = terminal_new(open_memstream(&buffer, &buffer_size));
}

static void close_screen(void)
{
    fclose(screen.out);
    free(buffer);
}

static char *shown(void)
{
    fflush(screen.out);
    return g_strdup(buffer);
}

TestSuite(terminal, .init = open_screen, .fini = close_screen);

#define COUNTS                                                                                     \
    "  deliveries, summed over the trials\n"                                                       \
    "    check  expected  attempts  effects  duplicate attempts  duplicate effects  lost  "        \
    "phantom\n"                                                                                    \
    "    mail         10        13       11                   3                  1     0  "        \
    "      0\n"                                                                                    \
    "  oldest pending age: 30s\n"

Test(terminal, a_pass_shows_what_earned_it)
{
    g_autoptr(ScenarioResult) scenario = sample_pass();
    lines_add(scenario->notes, "relay runs on real time");
    lines_add(scenario->unreached, "kill@relay:after-ack:x:2");
    terminal_scenario(&screen, scenario);
    expect_text(shown(), "PASS  orders: 4 windows, 5 trials, 0.40s\n"
                         "  windows tried\n"
                         "    api    after-commit:orders+outbox\n"
                         "    relay  after-call:mailer (2)  before-point:relay/before-mark\n"
                         "  read in the clean run\n"
                         "    two-orders  2\n" COUNTS "  note: relay runs on real time\n"
                         "  unreached: kill@relay:after-ack:x:2\n\n");
}

Test(terminal, a_failure_tells_its_story)
{
    g_autoptr(ScenarioResult) scenario = sample_failure();
    terminal_scenario(&screen, scenario);
    expect_text(shown(), "FAIL  orders: mail: o1 took effect twice (2 attempts, 2 effects)\n"
                         "  client  request  save\n"
                         "  api     commit   orders, outbox\n"
                         "  relay   call     mailer  POST /send  o1\n"
                         "  relay   KILLED   after the call\n"
                         "  relay   restart\n"
                         "  ... 30s passes\n"
                         "  relay   call     mailer  POST /send  o1    <- again\n"
                         "  witness: o1\n"
                         "  kind: duplicate-effect, in 2 trials\n"
                         "  replay: crashwindow replay orders.yaml kill@relay:after-call:mailer:1\n"
                         "\n"
                         "  orders: 4 windows, 5 trials, 0.40s\n" COUNTS "\n");
}

Test(terminal, an_expected_violation_is_shown_as_caught)
{
    g_autoptr(ScenarioResult) scenario = sample_failure();
    scenario->verdict = VERDICT_PASS;
    scenario->expected_violation = g_strdup("duplicate-effect");
    terminal_scenario(&screen, scenario);
    expect_part(shown(), "PASS  orders: caught as expected: mail: o1 took effect twice");
    expect_part(shown(), "<- again");
    cr_expect_null(strstr(buffer, "FAIL"));
}

Test(terminal, a_race_that_did_not_recur_says_so)
{
    g_autoptr(ScenarioResult) scenario = sample_failure();
    ((struct violation *)scenario->violations->pdata[0])->reproduced = false;
    terminal_scenario(&screen, scenario);
    expect_part(shown(), "did not recur");
}

Test(terminal, many_windows_are_capped)
{
    g_autoptr(ScenarioResult) scenario = scenario_result_new("big", "big.yaml");
    for (int i = 0; i < 100; i++)
        lines_add(scenario->windows, "a:after-ack:t%d:1", i);
    terminal_scenario(&screen, scenario);
    expect_part(shown(), "and 60 more\n");
    cr_expect(strstr(buffer, "after-ack:t39") && !strstr(buffer, "after-ack:t40"));
}

Test(terminal, the_summary_names_what_did_not_pass)
{
    g_autoptr(RunResult) run = run_result_new();
    g_ptr_array_add(run->scenarios, sample_pass());
    g_ptr_array_add(run->scenarios, sample_inconclusive());
    terminal_scenario(&screen, run->scenarios->pdata[1]);
    terminal_run_summary(&screen, run);
    expect_text(shown(), "INCONCLUSIVE  idle: 0 windows, 0 trials, 0.00s\n"
                         "  reason: the clean run has no window\n\n"
                         "INCONCLUSIVE  2 scenarios: 1 passed, 1 inconclusive; 5 trials in 0.40s\n"
                         "  inconclusive: idle (idle.yaml)\n");
}

Test(terminal, windows_are_listed_for_the_chosen_faults)
{
    g_autoptr(TrialResult) clean = trial_result_new("");
    struct history_event *step = add_step(clean, "api", STEP_REPLY, "GET /", "200");
    step->faults[SIDE_BEFORE] = FAULT_BIT(FAULT_KILL) | FAULT_BIT(FAULT_CUT);
    step->faults[SIDE_AFTER] = FAULT_BIT(FAULT_CUT);
    terminal_windows(&screen, "orders", clean, FAULT_BIT(FAULT_KILL), 2, 90);
    expect_text(shown(), "orders: the clean run\n"
                         "  0.000s  api  reply  GET /  200\n\n"
                         "1 window\n"
                         "  api:before-reply:GET%20/:1  kill\n\n"
                         "A full run takes about 2 trials and 1m 30s.\n");
}

Test(terminal, a_replay_shows_every_event_then_logs_then_the_verdict)
{
    g_autoptr(TrialResult) trial = sample_trial();
    struct log log = {g_strdup("relay"), g_strdup("\033[32mup\033[0m\r\nsent\n")};
    g_ptr_array_add(trial->logs, g_memdup2(&log, sizeof log));
    terminal_trial(&screen, "orders", trial);
    expect_part(shown(), "  0.003s  relay   read     outbox\n");
    expect_part(shown(), "<- again\n\nlog of relay\n  up\n  sent\n\n"
                         "FAIL  orders: mail: o1 took effect twice");
}

Test(terminal, no_control_byte_gets_through)
{
    g_autoptr(ScenarioResult) scenario = sample_unruly();
    const struct violation *violation = scenario->violations->pdata[0];
    terminal_scenario(&screen, scenario);
    terminal_trial(&screen, scenario->name, violation->trial);
    expect_part(shown(), "in the clean run, before any fault");
    cr_expect(g_utf8_validate(buffer, -1, NULL));
    cr_expect_null(strpbrk(buffer, "\033\a\r"));
}

Test(terminal, the_bar_is_for_a_tty_and_is_throttled_and_erased)
{
    terminal_progress(&screen, "orders", 1, 4, 0);
    expect_text(shown(), "");
    screen.tty = true;
    terminal_progress(&screen, "orders", 1, 4, 1);
    screen.bar_drawn_us += HOUR_US; /* However slow the machine, the next call is too soon. */
    terminal_progress(&screen, "orders", 2, 4, 1);
    screen.bar_drawn_us = 0;
    terminal_progress(&screen, "orders", 4, 4, 0);
    terminal_clear(&screen);
    expect_text(shown(), "[=====               ] 1/4, 1 failed  orders\r\033[K"
                         "[====================] 4/4  orders\r\033[K");
}

Test(terminal, colour_needs_a_tty_and_yields_to_no_color)
{
    FILE *tty = fdopen(posix_openpt(O_RDWR | O_NOCTTY), "w");
    cr_assert_not_null(tty);
    g_unsetenv("NO_COLOR");
    cr_expect(terminal_new(tty).colour && !terminal_new(screen.out).colour);
    g_setenv("NO_COLOR", "1", true);
    cr_expect(terminal_new(tty).tty && !terminal_new(tty).colour);
    fclose(tty);

    g_autoptr(ScenarioResult) scenario = sample_failure();
    screen.colour = true;
    terminal_scenario(&screen, scenario);
    expect_part(shown(), "\033[1;31mKILLED\033[0m");
}
