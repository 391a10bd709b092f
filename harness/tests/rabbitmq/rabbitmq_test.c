/* RabbitMQ, with a real broker and unmodified clients. Each command starts a broker, so a test
 * makes as many claims as one run can bear. */
#include "../system/sandbox.h"

#define CLIENT "python3 " SOURCE_DIR "/harness/tests/rabbitmq/client.py "
#define BROKERS "\"$SCENARIOS\"/brokers/rabbitmq/"

TestSuite(rabbitmq, .init = sandbox_enter, .fini = sandbox_leave, .timeout = 1200);

Test(rabbitmq, the_reference_passes_every_default_fault)
{
    crashwindow(PASS, "run " BROKERS "one-plan.yaml");
    expect_steps("publish ack", "publish plans, ack plans");
    cr_expect_gt(reported_number("counts.notified.duplicate_attempts"), 0);
    cr_expect_eq(json_array_size(reported("unreached")), 0);
}

static void expect_flaw(const char *flaw, const char *story)
{
    crashwindow(PASS, "run --jobs 1 " BROKERS "%s", flaw);
    expect_output(story);
    cr_expect(json_is_true(reported("violations.0.reproduced")));
}

Test(rabbitmq, publishing_without_confirms_loses_the_message)
{
    expect_flaw("no-confirms",
                "caught as expected\nrelay publish plans\nrelay commit outbox\nkind: lost");
}

Test(rabbitmq, so_does_auto_ack)
{
    expect_flaw("auto-ack", "caught as expected\nconsumer deliver plans\nKILLED\nkind: lost");
}

/* The flaws' scenarios differ only in name, and use a classic queue. */
Test(rabbitmq, the_reference_passes_where_they_fail)
{
    g_setenv("PRACTICE", "practice", true);
    crashwindow(PASS, "run --jobs 1 --no-expect --faults kill,cut,error " BROKERS "auto-ack");
}

Test(rabbitmq, pika_commits_transactions_requeues_and_loses_a_frozen_connection)
{
    copy_example("pika");
    crashwindow(PASS, "run --faults kill,error scenario.yaml");
    expect_steps("publish ack", "publish payments, ack payments, ack payments");
    crashwindow(PASS, "replay scenario.yaml freeze@consumer:before-deliver:payments:1");
    expect_output(
        "consumer.1 deliver payments {\"id\": \"p1\"\nconsumer.2 deliver payments {\"id\": \"p1\"");
}

Test(rabbitmq, an_outage_loses_what_is_not_persistent)
{
    copy_example("pika");
    cr_assert_eq(shell("sed -i s/delivery_mode=2// relay.py"), 0);
    crashwindow(FAILED, "replay scenario.yaml outage@consumer:before-deliver:payments:1");
    expect_output("p1 was lost");
}

Test(rabbitmq, amqplib_retries_through_a_queue_with_a_time_to_live)
{
    copy_example("amqplib");
    crashwindow(PASS, "run --faults kill scenario.yaml");
    expect_steps(
        "deliver publish ack",
        "deliver order.placed, publish mail.later, ack order.placed, deliver mail, ack mail");
}

#define CONSUMER                                                                                   \
    "consumer --jobs 1 --broker rabbitmq --topic payments --messages m.jsonl --schema schema.sql " \
    "--run 'python3 consumer.py'"

Test(rabbitmq, the_consumer_command_tells_an_inbox_from_none)
{
    write_file("m.jsonl", "{\"id\": \"p1\", \"amount\": 10}\n");
    copy_example("pika");
    crashwindow(PASS, CONSUMER);
    cr_assert_eq(shell("sed -i 's/if cursor.rowcount/if True/' consumer.py"), 0);
    crashwindow(FAILED, CONSUMER);
    expect_output("ledger");
}

/* The service runs once and is only stalled, so each trial must find the same. */
Test(rabbitmq, each_trial_starts_from_what_setup_left_on_a_private_broker)
{
    write_file("found.sql", "CREATE TABLE found (things text)");
    RUN(PASS, "--faults stall", BRIEF, "postgres: {schema: found.sql}\nrabbitmq:\n  setup: >\n",
        "    " CLIENT "seed && " CLIENT "audit &&\n",
        "    rabbitmqctl authenticate_user guest guest 2>&1 | grep 'failed to authenticate'\n",
        "services: {s: {run: " CLIENT "ransack, restart: never}}\n",
        "checks:\n  found:\n    sql: SELECT things FROM found\n",
        "    is: litter 0, jobs work job.old jobs, jobs work job.new both,\n",
        "      chores work job.old chores, chores work job.new both\n");
    cr_expect_gt(reported_number("trials"), 10);
}

#define IDLE "services: {s: {run: " CLIENT "idle}}\n"

Test(rabbitmq, a_time_to_live_that_the_clock_outruns_is_inconclusive)
{
    REPLAY(
        INCONCLUSIVE, "''",
        "rabbitmq:\n  setup: >\n    rabbitmqctl set_policy brief jobs '{\"message-ttl\": 60000}'\n",
        IDLE, "workload: [publish: {to: rabbitmq, topic: jobs, json: {a: 1}}]\n");
    expect_output("rabbitmq would have expired a message in the queue jobs");
}

Test(rabbitmq, the_workload_waits_for_a_first_start_that_is_slow_or_struck)
{
    REPLAY(PASS, "freeze@s:before-publish:hello:1", BRIEF, "max_delay: 30s\nrabbitmq: {}\n",
           "services: {s: {run: " CLIENT "latecomer}}\n",
           "workload: [publish: {to: rabbitmq, topic: jobs, json: {a: 1}}]\n",
           "checks:\n  got:\n    is: 1\n",
           "    sql: SELECT count(*) FROM crashwindow.messages WHERE event = 'deliver'\n");
    expect_output("FROZEN\ndeliver jobs");
}

/* Its set-up is one that a team might run on a real broker. */
Test(rabbitmq, plugins_and_users_that_setup_adds_let_nobody_else_in)
{
    write_file("users.json", "{\"vhosts\": [{\"name\": \"shop\"}], \"users\": [{\"name\": \"app\", "
                             "\"password\": \"secret\", \"tags\": \"administrator\"}]}");
    REPLAY(PASS, "''", BRIEF, "rabbitmq:\n  setup: >\n",
           "    rabbitmqctl import_definitions < users.json &&\n",
           "    rabbitmq-plugins enable rabbitmq_management rabbitmq_prometheus rabbitmq_stream\n",
           "    rabbitmq_web_stomp rabbitmq_web_mqtt && " CLIENT "audit\n",
           "services: {s: {run: " CLIENT "idle, env: {AMQP_URL: '${rabbitmq.url}/shop'}}}\n",
           "checks:\n  shut:\n    run: >\n",
           "      rabbitmqctl authenticate_user app secret 2>&1 | grep 'failed to authenticate'\n");
}

Test(rabbitmq, a_message_for_no_queue_is_a_mistake)
{
    REPLAY(MISTAKE, "''", BRIEF, "rabbitmq: {settings: {heartbeat: 5}}\n", IDLE,
           "workload: [publish: {to: rabbitmq, topic: jbos, json: {a: 1}}]\n");
    expect_output("s.yaml:5: no queue takes the routing key \"jbos\"");
}
