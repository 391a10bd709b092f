/* Workload entries, sinks, readiness and the ledger. */
#include "sandbox.h"

SANDBOX_SUITE(workload);

#define STORE "'sql INSERT INTO a VALUES (BODY)' "
#define IS(name, query, value) "  " name ":\n    sql: >-\n      " query "\n    is: " value "\n"
#define SINK(settings) "postgres: {schema: tables.sql}\nsinks: {mailer: " settings "}\n" BRIEF
#define CALLS(value)                                                                               \
    "checks:\n" IS(                                                                                \
        "calls",                                                                                   \
        "SELECT string_agg(concat(status, effect), ' ' ORDER BY seq) FROM crashwindow.calls",      \
        value)

Test(workload, entries_that_are_together_overlap)
{
    REPLAY(PASS, "clean", BASE,
           API("'sql INSERT INTO a SELECT 1 WHERE NOT EXISTS (SELECT FROM a)'"),
           "workload: [together: [request: {to: s, path: /}, request: {to: s, path: /}]]\n",
           ROWS_IN_A(2));
}

Test(workload, sql_and_commands_run_in_order_and_make_no_steps)
{
    RUN(PASS, "--faults cut", BASE, PUPPET("'sql INSERT INTO b VALUES (1)'"),
        "workload:\n"
        "  - sql: INSERT INTO a VALUES (1)\n"
        "  - run: puppet 'sql UPDATE a SET v = v + 1' 'exit 0'\n"
        "checks: {value: {sql: SELECT v FROM a, is: 2}}\n");
    expect_steps("commit", "commit b");
}

Test(workload, a_failing_command_is_a_mistake_with_its_line)
{
    REPLAY(MISTAKE, "clean", "workload:\n  - run: echo oops; false\n", BASE, PUPPET(INSERT));
    expect_output("s.yaml:2:\noops");
}

Test(workload, advance_moves_the_clock_between_two_checks)
{
    REPLAY(PASS, "clean", BASE, PUPPET("'sleep 86400' " INSERT),
           "workload:\n"
           "  - advance: 23h\n"
           "  - check: {early: {none: TABLE a}}\n"
           "  - advance: 2h\n"
           "  - check: {late: {sql: SELECT count(*) FROM a, is: 1}}\n");
}

Test(workload, a_midway_check_fails_although_the_end_is_right)
{
    REPLAY(FAILED, "clean", BASE, PUPPET(INSERT),
           "workload: [check: {midway: {none: TABLE a}}, sql: DELETE FROM a]\n");
    expect_output("midway");
}

Test(workload, down_takes_a_server_or_sink_away_until_up)
{
    REPLAY(PASS, "clean", BASE, API(INSERT "'post hi'"),
           "workload:\n"
           "  - down: postgres\n"
           "  - request: {to: s, path: /, expect: 503}\n"
           "  - up: postgres\n"
           "  - down: mailer\n"
           "  - request: {to: s, path: /, expect: 503}\n"
           "  - up: mailer\n"
           "  - request: {to: s, path: /, expect: 200}\n",
           ROWS_IN_A(2));
}

Test(workload, an_unexpected_answer_fails_receipts)
{
    RUN(FAILED, "", BASE, API(""), "workload: [request: {to: s, path: /, expect: 201}]\n");
    cr_expect_str_eq(reported_text("violations.0.kind"), "receipt");
}

Test(workload, a_request_that_is_refused_for_good_is_stuck)
{
    RUN(FAILED, "", BASE, API("'sql nonsense'"), "workload: [request: {to: s, path: /}]\n");
    cr_expect_str_eq(reported_text("violations.0.kind"), "stuck");
}

Test(workload, messages_go_to_a_webhook_in_order)
{
    write_file("m.jsonl", "3\n1\n\n2\n");
    REPLAY(PASS, "kill@s:before-commit:a:2", BASE, API(STORE),
           "workload: [messages: {file: m.jsonl, to: s, path: /}]\nchecks:\n",
           IS("order", "SELECT string_agg(v::text, ' ' ORDER BY id) FROM a", "3 1 2"));
}

Test(workload, published_members_become_fields_of_a_stream)
{
    write_file("m.jsonl", "{\"id\": \"m2\", \"n\": [1]}\n");
    REPLAY(PASS, "clean", BASE, "redis: {}\n", PUPPET("'sleep 5' 'redis XREAD STREAMS jobs 0'"),
           "workload:\n"
           "  - publish: {to: redis, topic: jobs, json: {id: m1, n: 7}}\n"
           "  - messages: {file: m.jsonl, to: redis, topic: jobs}\n"
           "checks:\n",
           IS("fields",
              "SELECT string_agg(concat(body->>'id', '=', body->>'n'), ' ' ORDER BY "
              "seq) FROM crashwindow.messages WHERE event = 'deliver'",
              "m1=7 m2=[1]"));
}

Test(workload, a_sink_drops_a_repeated_key)
{
    REPLAY(PASS, "clean", BASE, PUPPET("'post a' 'post b' 'post a'"), CALLS("200t 200t 200f"));
}

Test(workload, a_sink_answers_in_turn_and_a_refusal_spends_no_key)
{
    REPLAY(PASS, "clean",
           SINK("{dedupe: Key, respond: [{when: bad, status: 422}, 503, {status: 201, body: ok}]}"),
           PUPPET("'post bad' 'post a' 'post a' 'post b'"), CALLS("422f 503f 201t 201t"));
    expect_output("sink: HTTP/1.1 201\n ok");
}

Test(workload, a_slow_sink_takes_effect_on_arrival_and_answers_later)
{
    REPLAY(PASS, "clean", SINK("{delay: 10s}"), PUPPET("'post a' " INSERT),
           "workload:\n"
           "  - advance: 5s\n"
           "  - check:\n"
           "      arrived: {sql: SELECT count(*) FROM crashwindow.calls WHERE effect, is: 1}\n"
           "      unanswered: {none: TABLE a}\n",
           ROWS_IN_A(1));
}

#define READY(condition)                                                                           \
    BASE, PUPPET("'sleep 9' " INSERT "'say warm'"),                                                \
        "    ready: " condition "\n"                                                               \
        "workload: [check: {warm: {sql: SELECT count(*) FROM a, is: 1}}]\n"

Test(workload, waits_for_a_log_line)
{
    REPLAY(PASS, "clean", READY("{log: warm}"));
}

Test(workload, waits_for_a_query)
{
    REPLAY(PASS, "clean", READY("{sql: SELECT count(*) > 0 FROM a}"));
}

Test(workload, waits_for_a_path_to_answer)
{
    REPLAY(PASS, "clean", BASE, API("'sql SELECT 1 / count(*) FROM a'"),
           "    ready: {http: /health}\n", SERVICE("loader", "puppet 'sleep 9' " INSERT),
           "workload: [request: {to: s, path: /, retry: false}]\n");
}

Test(workload, a_service_that_is_never_ready_is_a_mistake)
{
    REPLAY(MISTAKE, "clean", READY("{log: hot}"));
    expect_output("has not printed \"hot\"\nwarm");
}

Test(workload, the_ledger_has_its_columns_and_one_order)
{
    REPLAY(PASS, "clean", BASE, "redis: {}\n", API("'redis XADD jobs 1-1 n 2' 'post BODY'"),
           "workload: [request: {name: save, to: s, path: /, json: {n: 1}}]\n"
           "checks:\n",
           IS("requests",
              "SELECT concat_ws(' ', seq, name, attempt, request->'n', status, response ? 'pid', "
              "final, outcome, length(raw), at <= now()) FROM crashwindow.requests",
              "1 save 1 1 200 t t arrived 7 t"),
           IS("messages",
              "SELECT concat_ws(' ', seq, service, replica, event, topic, id, headers, body->>'n', "
              "outcome) FROM crashwindow.messages",
              "2 s 1 publish jobs 1-1 {} 2 arrived"),
           IS("calls",
              "SELECT concat_ws(' ', seq, sink, service, replica, method, path, headers ? 'key', "
              "body->'n', status, effect, outcome) FROM crashwindow.calls",
              "3 mailer s 1 POST /send t 1 200 t arrived"));
}

Test(workload, the_ledgers_raw_bytes_are_those_that_were_sent)
{
    REPLAY(PASS, "clean", BASE, API(""),
           "workload:\n"
           "  - request: {to: s, path: /, body: '{ \"é\": \"\\u00e9\\n\" } '}\n"
           "  - request: {to: s, path: /, body: 'a=\"1\"'}\n"
           "  - request: {to: s, path: /}\n"
           "checks:\n",
           IS("raw",
              "SELECT string_agg('<' || encode(raw, 'hex') || '>', '' ORDER BY seq) "
              "FROM crashwindow.requests",
              "<7b2022c3a9223a20225c75303065395c6e22207d20><613d223122><>"));
}

Test(workload, a_payload_with_a_zero_byte_is_no_json_and_stays_whole)
{
    REPLAY(PASS, "clean", BASE, "redis: {}\nservices:\n",
           SERVICE("s", "for n in 1 2; do printf '[1\\0,\"%02000d\"]' $n | "
                        "redis-cli -u $REDIS_URL -x PUBLISH news; done; sleep 1d"),
           "checks:\n",
           IS("apart",
              "SELECT string_agg(jsonb_typeof(body) || encode(substr(raw, 3, 1) || "
              "substr(raw, 2005), 'hex'), ' ' ORDER BY seq) FROM crashwindow.messages",
              "string0031225d string0032225d"));
}

/* They reach the server in several pieces, and equal ones are stored once. */
Test(workload, large_messages_stay_whole_and_apart_in_the_ledger)
{
    g_autoptr(GString) lines = g_string_new("");
    for (const char *letter = "abac"; *letter; letter++) {
        g_autofree char *filler = g_strnfill(400'000, 'x');
        g_string_append_printf(lines, "{\"text\": \"%sé%c\"}\n", filler, *letter);
    }
    write_file("m.jsonl", lines->str);
    REPLAY(PASS, "clean", BASE, "redis: {}\n", PUPPET("'redis PING'"),
           "workload: [messages: {file: m.jsonl, to: redis, topic: jobs}]\nchecks:\n",
           IS("texts",
              "SELECT string_agg(concat(length(body->>'text'), right(body->>'text', 2), "
              "right(convert_from(raw, 'UTF8'), 3) = right(body->>'text', 1) || E'\\r\\n'), ' ' "
              "ORDER BY seq) FROM crashwindow.messages",
              "400002éat 400002ébt 400002éat 400002éct"));
}

Test(workload, the_ledger_shows_an_answer_that_the_client_never_got)
{
    REPLAY(PASS, "cut@s:before-reply:save:1", BASE, API(""),
           "workload: [request: {name: save, to: s, path: /}]\n"
           "checks:\n"
           "  unheard:\n"
           "    none: >\n"
           "      SELECT FROM crashwindow.requests WHERE NOT final\n"
           "      AND NOT (status IS NULL AND outcome = 'withheld' AND response ? 'pid')\n");
    expect_output("(withheld)\nclient retry");
}

Test(workload, a_service_never_sees_the_ledger)
{
    REPLAY(PASS, "clean", BASE,
           API("\"sql INSERT INTO a SELECT 1 FROM pg_namespace WHERE nspname = 'crashwindow'\""),
           "workload:\n"
           "  - check: {uses-it: {none: TABLE crashwindow.calls}}\n"
           "  - request: {to: s, path: /}\n",
           ROWS_IN_A(0));
}

Test(workload, a_services_tables_may_have_the_ledgers_names)
{
    write_file("tables.sql", "CREATE TABLE messages (v int); CREATE TABLE requests (v int)");
    RUN(PASS, "--faults kill", BASE,
        API("'sql DELETE FROM messages; INSERT INTO messages VALUES (7)'"),
        "workload: [request: {to: s, path: /, retry: always}]\n"
        "checks:\n",
        IS("joined", "SELECT v FROM messages, crashwindow.requests WHERE final", "7"),
        IS("alone", "SELECT count(*) FROM requests", "0"));
}
