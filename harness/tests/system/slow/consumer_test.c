#include "../consumer.h"

SANDBOX_SUITE(consumer);

/* Each lane has its own ids and times in the rows that the schema inserts. */
Test(consumer, ids_times_counters_and_logs_raise_no_alarm_in_any_lane)
{
    write_file("m.jsonl", PAID);
    crashwindow(PASS, HANDLER("") "--jobs 2 --sink 'mailer={dedupe: Idempotency-Key}'");
    expect_output("the messages change: accounts, inbox, payments, calls to mailer\n"
                  "accounts.wallet.at\npayments.id, payments.day\ndelivery_log, inbox.attempts");
}

Test(consumer, a_doubled_balance_beside_a_time_is_caught)
{
    write_file("m.jsonl", PAID);
    crashwindow(FAILED, HANDLER("no-inbox balance-only") "--faults duplicate");
    expect_output("took effect again\naccounts has wallet.balance = 200 instead of 100");
}

Test(consumer, an_inbox_in_its_own_transaction_loses_the_message)
{
    write_file("m.jsonl", PLAN(1));
    crashwindow(FAILED, STREAM("flaw-inbox-own-transaction"));
    expect_output("a message lost its effect\n1 row too few");
    cr_expect_str_eq(reported_text("violations.0.kind"), "lost");
}

Test(consumer, a_mail_before_the_commit_is_sent_twice)
{
    write_file("m.jsonl", PAID);
    crashwindow(FAILED, HANDLER("") "--sink mailer --replicas 1 --faults kill");
    expect_output("a call was made before the commit\nmailer got 1 call too many");
}

Test(consumer, an_old_event_overwrites_a_new_one)
{
    write_file("m.jsonl", PLAN(1) PLAN(2));
    crashwindow(
        FAILED,
        STREAM(
            "flaw-old-overwrites-new") "--faults duplicate --reorder --effects "
                                       "'SELECT title FROM notifications ORDER BY id DESC LIMIT 1;'");
    expect_output("an older message came after a newer one\ntitle = Week 1 instead of Week 2");
}

Test(consumer, doing_nothing_or_refusing_everything_is_no_pass)
{
    write_file("m.jsonl", PAID);
    crashwindow(INCONCLUSIVE, HANDLER("does-nothing") "--faults duplicate --replicas 1");
    expect_output("the messages made no difference");
    crashwindow(FAILED, HANDLER("rejects") "--replicas 1");
    expect_output("m.jsonl:1\" has no final answer\n400");
}

/* The library refuses a signature older than five minutes. */
Test(consumer, stripes_library_accepts_each_try)
{
    write_file("m.jsonl", "{\"id\": \"evt_1\", \"amount\": 5, \"note\": \"Zoë, 支付\"}\r\n");
    write_file(
        "s.yaml",
        "postgres: {schema: tables.sql}\n"
        "services: {s: {run: python3 $FIXTURES/signed_handler.py, http: true,\n"
        "               env: {STRIPE_WEBHOOK_SECRET: whsec_abc}}}\n"
        "workload:\n"
        "  - messages: &signed {file: m.jsonl, to: s, path: /, sign: {scheme: stripe, secret: whsec_abc}}\n"
        "  - advance: 1h\n"
        "  - messages: *signed\n"
        "  - request: {to: s, path: /, json: {amount: 6}, sign: {scheme: stripe, secret: whsec_xyz}, expect: 400}\n"
        "checks: {once: {sql: SELECT sum(v) FROM b, is: 5}}\n");
    crashwindow(PASS, "windows s.yaml");
}

Test(consumer, a_long_file_is_sampled_and_still_comes_again_whole)
{
    g_autoptr(GString) lines = g_string_new("");
    for (int i = 1; i <= 200; i++)
        g_string_append_printf(
            lines, "{\"id\": \"e%d\", \"type\": \"paid\", \"account\": \"ada\", \"amount\": %d}\n",
            i, i == 150 ? 9999 : i);
    write_file("m.jsonl", lines->str);
    crashwindow(FAILED, HANDLER("forgets-large") "--faults duplicate --replicas 1");
    expect_output("amount = 9999\nduplicate.all@\n"
                  "m.jsonl: 2 of 200 messages were sampled\nlines 1, 2");
    cr_expect_eq(reported_number("trials"), 6);
}
