/* Sequence diagrams, read through their Mermaid text. */
#include "model/digest.h"
#include "reports/blame.h"
#include "reports/formats.h"
#include "reports/mermaid.h"
#include "samples.h"

/* Takes the sequence. */
static char *drawn(struct sequence *sequence)
{
    GString *text = g_string_new(NULL);
    mermaid_append(text, sequence);
    sequence_free(sequence);
    return g_string_free(text, false);
}

Test(diagrams, a_violation_shows_its_fault_restart_jump_and_offending_step)
{
    g_autoptr(ScenarioResult) scenario = sample_failure();
    expect_text(drawn(sequence_of_violation(scenario->violations->pdata[0], NULL)),
                "```mermaid\nsequenceDiagram\n"
                "  participant p0 as client\n"
                "  participant p1 as api\n"
                "  participant p2 as relay\n"
                "  participant p3 as postgres\n"
                "  participant p4 as mailer\n"
                "  p0->>p1: request save\n"
                "  p1->>p3: commit orders, outbox\n"
                "  p2->>p4: call mailer  POST /send  o1\n"
                "  rect rgba(230, 50, 50, 0.2)\n"
                "  Note over p2: KILLED after the call\n"
                "  end\n"
                "  Note over p2: restart\n"
                "  Note over p0,p4: 30s passes\n"
                "  rect rgba(230, 160, 50, 0.2)\n"
                "  p2->>p4: call mailer  POST /send  o1 (offending step)\n"
                "  end\n"
                "  rect rgba(230, 50, 50, 0.2)\n"
                "  Note over p0,p4: mail#58; o1 took effect twice (2 attempts, 2 effects)\n"
                "  end\n```\n");
}

Test(diagrams, the_clean_run_shows_the_window_and_what_the_trial_lacks)
{
    g_autoptr(ScenarioResult) scenario = sample_failure();
    add_step(scenario->clean, "relay", STEP_CALL, "mailer", "");
    add_step(scenario->clean, "relay", STEP_COMMIT, "outbox", "");
    expect_part(drawn(sequence_beside(scenario->clean, scenario->violations->pdata[0])),
                "call mailer (the fault strikes here)\n"
                "  p1->>p2: commit outbox (missing from the failed trial)\n");
}

Test(diagrams, arrows_follow_deliveries_and_calls_between_services)
{
    g_autoptr(TrialResult) trial = trial_result_new("");
    add_step(trial, "worker", STEP_DELIVER, "jobs", "");
    add_step(trial, "worker", STEP_CALL, "bank", "POST /pay");
    struct history_event *reply = add_step(trial, "bank", STEP_REPLY, "POST /pay", "200");
    reply->replica = 2;
    reply->outcome = OUTCOME_WITHHELD;
    expect_part(drawn(sequence_of(trial->history, "")),
                "p1 as worker\n  participant p2 as bank.2\n  participant p3 as postgres\n"
                "  p3->>p1: deliver jobs\n"
                "  p1->>p2: call bank  POST /pay\n"
                "  p2--xp1: reply POST /pay  200 (withheld)\n");
}

Test(diagrams, a_digest_draws_what_its_history_draws)
{
    g_autoptr(TrialResult) trial = sample_trial();
    g_autoptr(Schedule) schedule = schedule_parse(trial->schedule, NULL);
    g_autofree char *digest = digest_of(trial->history, schedule);
    g_autoptr(History) history = digest_history(digest);
    g_autofree char *whole = drawn(sequence_of(trial->history, trial->schedule));
    expect_text(drawn(sequence_of(history, trial->schedule)), whole);
    cr_expect_null(digest_history("call\trelay"));

    for (int i = 0; i < 50; i++)
        add_step(trial, "api", STEP_COMMIT, "orders", "");
    cr_expect_null(digest_of(trial->history, schedule));
}

Test(diagrams, every_kind_has_a_usual_cause_after_every_fault)
{
    g_autoptr(ScenarioResult) scenario = sample_failure();
    struct violation *violation = scenario->violations->pdata[0];
    for (int kind = 0; kind < VIOLATION_KIND_COUNT; kind++)
        for (int fault = 0; fault <= FAULT_KIND_COUNT; fault++) {
            violation->finding->kind = kind;
            g_free(violation->trial->schedule);
            violation->trial->schedule =
                fault == FAULT_KIND_COUNT
                    ? g_strdup("")
                    : g_strconcat(fault_kind_names[fault], "@relay:after-call:mailer:1", NULL);
            cr_expect_str_not_empty(usual_cause(violation).remedy);
            cr_expect(offending_step(violation, NULL) || fault == FAULT_KIND_COUNT);
        }
}

Test(diagrams, a_wrong_answer_is_blamed_on_the_reply_that_gave_it)
{
    struct trial_result *trial = trial_result_new("");
    add_step(trial, "api", STEP_REPLY, "save", "201");
    const struct history_event *wrong = add_step(trial, "api", STEP_REPLY, "save", "409");
    add_step(trial, "api", STEP_REPLY, "save", "201");
    add_step(trial, "api", STEP_REPLY, "other", "409");
    struct finding *finding = finding_new("receipts", VIOLATION_RECEIPT, NULL,
                                          g_strdup("request \"save\" was answered 409, not 201"));
    g_ptr_array_add(trial->findings, finding);
    cr_expect_eq(offending_step(&(struct violation){.finding = finding, .trial = trial}, NULL),
                 wrong);
    trial_result_free(trial);
}

Test(diagrams, a_summary_stays_under_githubs_limit)
{
    g_autoptr(RunResult) run = run_result_new();
    for (int i = 0; i < 2000; i++)
        g_ptr_array_add(run->scenarios, sample_failure());
    g_autofree char *markdown = markdown_report(run);
    cr_expect_lt(strlen(markdown), 1 << 20);
    cr_expect(g_str_has_suffix(markdown, "```\n\nThe rest is in report.html.\n"));
}
