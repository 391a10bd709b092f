/* Kafka, with the broker from KAFKA_HOME and unmodified clients. */
#include "../system/sandbox.h"
#include "wire/kafka/apis.h"

#define HERE SOURCE_DIR "/harness/tests/kafka"
#define BROKERS "\"$SCENARIOS\"/brokers/kafka/"

static void enter(void)
{
    cr_assert_not_null(g_getenv("KAFKA_HOME"), "set KAFKA_HOME=$(%s/assemble)", HERE);
    sandbox_enter();
}

TestSuite(kafka, .init = enter, .fini = sandbox_leave, .timeout = 1200);

Test(kafka, the_layouts_are_kafkas_own)
{
    cr_assert_eq(shell("python3 %s/layouts.py \"$KAFKA_HOME\"/libs/kafka-clients-*.jar", HERE), 0,
                 "%s", output());
    g_auto(GStrv) lines = g_strsplit(output(), "\n", -1);
    unsigned compared = 0, known = 0;
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) columns = g_strsplit(*line, "\t", -1);
        int key = (int)strtol(columns[1], NULL, 10);
        const struct kafka_api *api = kafka_api(key);
        if (kafka_api_name(key))
            cr_expect_str_eq(kafka_api_name(key), columns[0]);
        compared += api != NULL;
        if (!api || !api->request)
            continue;
        cr_expect_eq(api->last_version, strtol(columns[2], NULL, 10), "%s", *line);
        cr_expect_eq(api->first_flexible, strtol(columns[3], NULL, 10), "%s", *line);
        cr_expect(g_str_has_prefix(columns[4], api->request), "%s", *line);
        cr_expect(g_str_has_prefix(columns[5], api->response), "%s", *line);
    }
    while (kafka_apis[known].name)
        known++;
    cr_expect_eq(compared, known);
}

Test(kafka, the_reference_passes_every_default_fault)
{
    crashwindow(PASS, "run " BROKERS "one-plan.yaml");
    expect_steps("publish ack", "publish plans, ack plans");
    cr_expect_gt(reported_number("counts.notified.duplicate_attempts"), 0);
    expect_no_output("note:");
}

static void expect_flaw(const char *flaw, const char *story)
{
    crashwindow(PASS, "run --jobs 1 " BROKERS "%s", flaw);
    expect_output(story);
    cr_expect(json_is_true(reported("violations.0.reproduced")));
    g_setenv("PRACTICE", "practice", true);
    crashwindow(PASS, "run --jobs 1 --no-expect " BROKERS "%s", flaw);
}

Test(kafka, an_offset_committed_before_the_work_loses_the_message)
{
    expect_flaw("offset-committed-before-the-work",
                "caught as expected\nack plans\nKILLED\nkind: lost");
}

Test(kafka, so_does_auto_commit_while_the_handler_is_busy)
{
    expect_flaw("auto-commit-while-busy",
                "caught as expected\npasses\nack plans\nKILLED\nkind: lost");
}

Test(kafka, a_rebalance_gives_a_frozen_members_message_to_another)
{
    expect_flaw("not-idempotent-across-a-rebalance",
                "caught as expected\nFROZEN\ndeliver plans\nkind: duplicate-effect");
}

/* A service that copies the topic `in` to `out`, and what it promises. */
#define COPIER(command, promise)                                                                   \
    "kafka: {topics: {in: 2, out: 1}}\n"                                                           \
    "services: {copier: {run: '" command "'}}\n"                                                   \
    "workload: [publish: {to: kafka, topic: in, key: k, json: {id: 1}}]\n"                         \
    "pending: SELECT 1 WHERE false\nrecover_within: 5m\nmax_delay: 2m\n"                           \
    "checks:\n  copied:\n    delivery:\n      expected: VALUES ('1')\n"                            \
    "      effects: SELECT body->>'id' FROM crashwindow.messages\n"                                \
    "        WHERE event = 'publish' AND topic = 'out'\n      promise: " promise "\n"

#define JAVA(properties)                                                                           \
    "java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp \"$KAFKA_HOME/libs/*:.\" "                  \
    "Copier " properties

static void build_java_copier(void)
{
    cr_assert_eq(shell("javac -proc:none -cp \"$KAFKA_HOME/libs/*\" -d . %s/Copier.java", HERE), 0,
                 "%s", output());
}

Test(kafka, the_java_clients_idempotent_retry_is_no_second_publish_but_a_restart_is)
{
    build_java_copier();
    RUN(PASS, "--faults cut", COPIER(JAVA("compression.type=snappy"), "effectively-once"));
    expect_steps("deliver publish ack", "deliver in, publish out, ack in");
    expect_no_output("note:");
    crashwindow(FAILED, "replay s.yaml kill@copier:after-publish:out:1");
    expect_output("took effect twice");
}

Test(kafka, the_java_clients_transactions_take_effect_once_with_the_new_group_protocol)
{
    build_java_copier();
    RUN(PASS, "--faults kill,freeze,error",
        COPIER(JAVA("group.protocol=consumer transactional.id=t compression.type=gzip"),
               "effectively-once"));
    expect_steps("deliver publish ack", "deliver in, publish out");
    expect_no_output("note:");
}

Test(kafka, franz_go_works_unmodified)
{
    cr_assert_eq(shell("go build -C %s/franz -buildvcs=false -o \"$PWD\"/copier", HERE), 0, "%s",
                 output());
    RUN(PASS, "--faults kill,cut,error,freeze", COPIER("./copier", "at-least-once"));
    expect_steps("deliver publish ack", "deliver in, publish out, ack in");
    cr_expect_gt(reported_number("counts.copied.duplicate_effects"), 0);
    expect_no_output("understood");
}

#define KCAT "kcat -q -b $KAFKA_BROKERS "

/* librdkafka compresses only what gets shorter by it. */
Test(kafka, each_trial_starts_from_what_kcat_left_in_setup)
{
    write_file("seed.sh", "set -e\nfor codec in none gzip snappy lz4 zstd; do\n"
                          "  printf '{\"codec\": \"%s\"%500s}\\n' $codec | " KCAT
                          "-P -t in -z $codec -H by=setup\n"
                          "done\n" KCAT "-G readers -X auto.offset.reset=earliest -c 1 in\n");
    RUN(PASS, "--faults kill,duplicate",
        "kafka: {setup: sh seed.sh}\n"
        "services: {reader: {run: '" KCAT "-G readers in'}}\n"
        "workload: [publish: {to: kafka, topic: in, json: {codec: late}}]\n"
        "pending: SELECT 1 WHERE false\nrecover_within: 5m\nmax_delay: 1m\n"
        "checks:\n  read:\n    delivery:\n"
        "      expected: VALUES ('gzip setup'), ('snappy setup'), ('lz4 setup'), ('zstd setup'), "
        "('late')\n"
        "      effects: SELECT concat_ws(' ', body->>'codec', headers->>'by')\n"
        "        FROM crashwindow.messages WHERE event = 'ack'\n"
        "      promise: at-least-once\n"
        "  afresh:\n    is: '0:5'\n"
        "    sql: SELECT min(id) FROM crashwindow.messages WHERE event = 'publish'\n");
    expect_no_output("note:");
}

Test(kafka, kcats_batches_are_read_and_its_keys_go_where_the_workloads_do)
{
    write_file("send.sh", "for codec in gzip snappy lz4 zstd; do\n"
                          "  printf '%s:{\"n\": 1}%500s\\n' $codec | " KCAT
                          "-P -t a -K: -z $codec -X partitioner=murmur2\ndone\nexec sleep 1d\n");
#define KEYED(key) "  - publish: {to: kafka, topic: a, key: " key ", json: {n: 1}}\n"
    REPLAY(
        PASS, "''", "kafka: {topics: {a: 7}}\nservices: {sender: {run: sh send.sh}}\nworkload:\n",
        KEYED("gzip"), KEYED("snappy"), KEYED("lz4"), KEYED("zstd"),
        "pending: SELECT 1 WHERE false\nchecks:\n  together:\n    is: 4\n"
        "    sql: SELECT count(*) FROM (SELECT FROM crashwindow.messages WHERE body->>'n' = '1'\n"
        "      GROUP BY key, split_part(id, ':', 1) HAVING count(*) = 2) AS keys\n"
        "  listed: {run: '" KCAT "-L | grep \"broker 1 at $KAFKA_BROKERS\"'}\n"
        "  fetched: {run: 'test $(" KCAT "-C -t a -e | wc -l) = 8'}\n");
}

/* DescribeClientQuotas, which the decoder has no layout for. */
Test(kafka, a_strange_request_is_answered_and_named_but_only_through_the_proxy)
{
    write_file("ask.py",
               "import socket, sys\n"
               "host, port = sys.argv[1].split(':')\n"
               "broker = socket.create_connection((host, int(port)))\n"
               "broker.sendall(bytes.fromhex('0000000f 0030 0000 00000007 ffff 00000000 00'))\n"
               "sys.exit(broker.recv(8, socket.MSG_WAITALL)[4:] != bytes.fromhex('00000007'))\n");
    write_file("shut.sh",
               "set -e\nown=$(sed -n 's,^listeners=,,p' \"$(dirname "
               "$CRASHWINDOW_PAGE)\"/kafka/server.properties)\n"
               "for address in $(echo $own | sed 's,[A-Z]*://,,g; s/,/ /'); do\n"
               "  test ${address%:*} = 127.0.0.1\n"
               "  if env -u LD_PRELOAD python3 ask.py $address; then exit 1; fi\n  tried=1\n"
               "done\ntest $tried\n");
    REPLAY(PASS, "''", "kafka: {}\npending: SELECT 1 WHERE false\n",
           "services: {asker: {run: 'python3 ask.py $KAFKA_BROKERS && sleep 1d'}}\n",
           "checks: {shut: {run: sh shut.sh}}\n");
    expect_output("DescribeClientQuotas v0 passed through");
}

Test(kafka, a_setting_that_it_does_not_know_is_a_mistake)
{
    REPLAY(MISTAKE, "''", BASE, "kafka: {settings: {num.partitions: 2, num.partitons: 2}}\n",
           PUPPET(""), "checks: {a: {sql: SELECT 1, is: 1}}\n");
    expect_output("kafka has no setting \"num.partitons\"");
}

#define CONSUMER                                                                                   \
    "consumer --jobs 1 --broker kafka --topic plans --messages m.jsonl "                           \
    "--env CONSUMER_TRANSPORT=kafka --migrate 'practice admin migrate' "                           \
    "--pending 'SELECT message_id FROM inbox_held' --run '%s consumer'"

Test(kafka, the_consumer_command_tells_an_inbox_from_none)
{
    write_file("m.jsonl", "{\"id\": \"m1\", \"aggregate\": \"sam\", \"sequence\": 1, \"payload\": "
                          "{\"plan_id\": \"00000000-0000-0000-0000-000000000001\", "
                          "\"student\": \"sam\", \"title\": \"Week 1\"}}\n");
    crashwindow(PASS, CONSUMER, "practice");
    crashwindow(FAILED, CONSUMER, "flaw-no-inbox");
    expect_output("notifications");
}
