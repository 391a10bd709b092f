/* What a story tells and what it leaves out. */
#include "reports/timeline.h"
#include "samples.h"

static char *tell(const struct trial_result *trial)
{
    g_auto(Page) page = page_new(false);
    page_story(&page, trial);
    return g_strdup(page.text->str);
}

Test(story, a_point_is_told_only_when_the_fault_is_at_it)
{
    g_autoptr(TrialResult) trial = trial_result_new("kill@a:before-point:p:2");
    history_add(trial->history, EVENT_WORKLOAD, 0, "client", "sql", "");
    add_step(trial, "a", STEP_POINT, "p", "first");
    add_step(trial, "a", STEP_POINT, "p", "second")->n = 2;
    history_add(trial->history, EVENT_FAULT, 0, "a", "kill", "");
    expect_text(tell(trial), "  client  sql\n"
                             "  a       point   p  second\n"
                             "  a       KILLED\n");
}

Test(story, a_fault_before_the_workload_is_told)
{
    g_autoptr(TrialResult) trial = trial_result_new("cut@a.2:before-read:t:1");
    add_step(trial, "a", STEP_READ, "t", "")->replica = 1;
    struct history_event *read = add_step(trial, "a", STEP_READ, "t", "");
    read->replica = 2;
    read->outcome = OUTCOME_WITHHELD;
    history_add(trial->history, EVENT_WORKLOAD, 0, "client", "sql", "");
    expect_text(tell(trial), "  a.2     read  t  (withheld)\n"
                             "  client  sql\n");
}

static struct trial_result *long_trial(void)
{
    struct trial_result *trial = trial_result_new("");
    for (int i = 0; i < 100; i++) {
        g_autofree char *number = g_strdup_printf("%d", i);
        add_step(trial, "a", STEP_ACK, number, "");
    }
    return trial;
}

Test(story, a_long_one_keeps_its_ends_and_what_surrounds_the_witness)
{
    g_autoptr(TrialResult) trial = long_trial();
    ((struct history_event *)trial->history->events->pdata[50])->witness = g_strdup("o1");
    expect_text(tell(trial), "  a  ack  0\n  a  ack  1\n  a  ack  2\n"
                             "  ... 44 more events\n"
                             "  a  ack  47\n  a  ack  48\n  a  ack  49\n"
                             "  a  ack  50  o1\n"
                             "  a  ack  51\n  a  ack  52\n  a  ack  53\n"
                             "  ... 43 more events\n"
                             "  a  ack  97\n  a  ack  98\n  a  ack  99\n");
}

Test(story, a_retry_loop_is_cut_short)
{
    g_autoptr(TrialResult) trial = long_trial();
    EACH (struct history_event, event, trial->history->events)
        event->witness = g_strdup("o1");
    expect_part(tell(trial), "  a  ack  7  o1\n  ... 84 more events\n  a  ack  92  o1\n");
}
