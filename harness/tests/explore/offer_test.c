/* Which faults a history offers, and in what order. */
#include "explore/offer.h"
#include "fixture.h"

TestSuite(offers, .init = fixture_open, .fini = fixture_close);

static struct omissions omissions;

static GPtrArray *offered(const char *events, struct offer_rules rules)
{
    g_autoptr(History) history = history_new();
    history_write(history, events, KILL | CUT | REFUSE | FAULT_BIT(FAULT_DUPLICATE));
    rules.scenario = &scenario;
    g_autoptr(GPtrArray) offers = offers_list(history, &rules, &omissions);
    offers_sort(offers);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    EACH (const struct offer, offer, offers) {
        g_autoptr(Schedule) schedule = schedule_new();
        schedule_append(schedule, &offer->fault);
        g_ptr_array_add(names, schedule_text(schedule));
    }
    return names;
}

static void expect_offers(const char *events, struct offer_rules rules, const char *lines)
{
    g_autoptr(GPtrArray) names = offered(events, rules);
    expect_lines(names, lines);
}

Test(offers, a_fault_must_be_both_possible_and_chosen)
{
    expect_offers("api commit orders", (struct offer_rules){.faults = KILL | FAULT_BIT(FAULT_TERM)},
                  "kill@api:before-commit:orders:1\n"
                  "kill@api:after-commit:orders:1\n");
}

Test(offers, one_of_several_replicas_may_also_stay_dead)
{
    expect_offers("pair commit jobs", (struct offer_rules){.faults = KILL},
                  "kill@pair:before-commit:jobs:1\n"
                  "kill@pair:after-commit:jobs:1\n"
                  "kill.dead@pair:before-commit:jobs:1\n"
                  "kill.dead@pair:after-commit:jobs:1\n");
}

Test(offers, only_a_server_or_a_sink_can_stay_away)
{
    expect_offers("api call mailer; api call relay; api reply save",
                  (struct offer_rules){.faults = CUT},
                  "cut@api:before-call:mailer:1\n"
                  "cut.away@api:before-call:mailer:1\n"
                  "cut@api:after-call:mailer:1\n"
                  "cut.away@api:after-call:mailer:1\n"
                  "cut@api:before-call:relay:1\n"
                  "cut@api:after-call:relay:1\n"
                  "cut@api:before-reply:save:1\n"
                  "cut@api:after-reply:save:1\n");
}

Test(offers, each_duplicate_has_a_twin)
{
    expect_offers("api reply save", (struct offer_rules){.faults = FAULT_BIT(FAULT_DUPLICATE)},
                  "duplicate@api:before-reply:save:1\n"
                  "duplicate.twin@api:before-reply:save:1\n"
                  "duplicate@api:after-reply:save:1\n"
                  "duplicate.twin@api:after-reply:save:1\n");
}

Test(offers, first_occurrences_lead_with_kills_first_and_other_kinds_in_turn)
{
    expect_offers("api reply a; api reply a", (struct offer_rules){.faults = KILL | CUT | REFUSE},
                  "kill@api:before-reply:a:1\nkill@api:after-reply:a:1\n"
                  "cut@api:before-reply:a:1\nerror@api:before-reply:a:1\n"
                  "cut@api:after-reply:a:1\nerror@api:after-reply:a:1\n"
                  "kill@api:before-reply:a:2\nkill@api:after-reply:a:2\n"
                  "cut@api:before-reply:a:2\nerror@api:before-reply:a:2\n"
                  "cut@api:after-reply:a:2\nerror@api:after-reply:a:2\n");
}

Test(offers, a_faulted_history_offers_what_follows_its_last_fault)
{
    expect_offers("api commit a; fault; api commit a; fault; api commit a",
                  (struct offer_rules){.faults = KILL},
                  "kill@api:before-commit:a:3\nkill@api:after-commit:a:3\n");
}

Test(offers, a_retry_loop_offers_its_first_rounds_and_its_last)
{
    g_autoptr(History) clean = history_new();
    history_write(clean, "api ack a", KILL);
    expect_offers("fault; api ack a; api ack a; api ack a; api ack a; api ack a; api ack a",
                  (struct offer_rules){.faults = KILL, .clean = clean},
                  "kill@api:before-ack:a:1\nkill@api:after-ack:a:1\n"
                  "kill@api:before-ack:a:2\nkill@api:after-ack:a:2\n"
                  "kill@api:before-ack:a:3\nkill@api:after-ack:a:3\n"
                  "kill@api:before-ack:a:6\nkill@api:after-ack:a:6\n");
    cr_expect_eq(omissions.repeats, 2);
}

Test(offers, pruning_keeps_one_side_of_a_read_but_for_errors)
{
    expect_offers("api read a", (struct offer_rules){.faults = KILL | REFUSE, .prune = true},
                  "kill@api:before-read:a:1\n"
                  "error@api:before-read:a:1\nerror@api:after-read:a:1\n");
}

Test(offers, pruning_keeps_one_kill_between_two_requests_of_a_process)
{
    expect_offers("api commit a; api publish b",
                  (struct offer_rules){.faults = KILL, .prune = true},
                  "kill@api:before-commit:a:1\nkill@api:after-commit:a:1\n"
                  "kill@api:after-publish:b:1\n");
}

Test(offers, pruning_spares_kills_that_could_differ)
{
    g_autoptr(GPtrArray) names =
        offered("api publish a; api commit b; relay publish c; relay deliver d; relay ack d",
                (struct offer_rules){.faults = KILL, .prune = true});
    cr_expect_eq(names->len, 10);
}
