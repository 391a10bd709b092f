#include "consumer.h"

SANDBOX_SUITE(consumer);

Test(consumer, the_reference_passes)
{
    write_file("m.jsonl", PLAN(1) PLAN(2));
    crashwindow(PASS, STREAM("practice") "--reorder");
    expect_output("the messages change: inbox, inbox_sequences, notifications\n"
                  "differ between clean runs: inbox.received_at, notifications.id\n"
                  "records of tries: inbox.attempts");
}

Test(consumer, a_saved_scenario_finds_the_same_from_another_folder)
{
    write_file("m.jsonl", "\xef\xbb\xbf\r\n" PLAN(1) " \r\n");
    crashwindow(FAILED, STREAM("flaw-no-inbox") "--faults duplicate --save ci/s.yaml");
    expect_output("a message that came again took effect again, since nothing marked it as "
                  "handled: notifications has 1 row too many\nextra in notifications: plan_id");
    json_int_t trials = reported_number("trials");
    cr_expect_eq(shell("sh -c 'cd ci && crashwindow run --jobs 1 --out ../crashwindow-out .'"),
                 FAILED);
    cr_expect_eq(reported_number("trials"), trials);
    cr_expect_str_eq(reported_text("violations.0.kind"), "duplicate-effect");
}

Test(consumer, check_then_insert_needs_two_replicas_at_once)
{
    write_file("m.jsonl", PLAN(1));
    crashwindow(FAILED, STREAM("flaw-inbox-check-then-act") "--faults duplicate");
    expect_output("two deliveries side by side both took effect\nduplicate.twin@");
}

Test(consumer, a_publish_after_the_commit_is_lost)
{
    write_file("m.jsonl", PAID);
    crashwindow(FAILED, HANDLER("publishes") "--server redis --replicas 1 --faults kill");
    expect_output("a publish was never made\npaid got 1 message too few");
}

Test(consumer, mistakes_are_named_before_anything_runs)
{
    write_file("m.jsonl", PAID "\r\n{\"id\": \n");
    crashwindow(MISTAKE, HANDLER(""));
    expect_output("m.jsonl:3: not valid JSON");
    write_file("m.jsonl", PAID);
    crashwindow(MISTAKE, HANDLER("") "--topic t");
    expect_output("either --path");
    crashwindow(MISTAKE, CONSUMER "--run x --topic t --broker rabitmq");
    expect_output("did you mean \"rabbitmq\"");
    crashwindow(MISTAKE, HANDLER("") "--sign standard --secret 'not base64'");
    expect_output("the secret must be base64");
    crashwindow(MISTAKE, HANDLER("") "--header 'Kind: ${message.kind}'");
    expect_output("m.jsonl:1\nthe message has no such member");
    write_file("mine.yaml", "mine");
    crashwindow(MISTAKE, HANDLER("") "--save mine.yaml");
    g_autofree char *kept = read_file("mine.yaml");
    cr_expect_str_eq(kept, "mine");
}
