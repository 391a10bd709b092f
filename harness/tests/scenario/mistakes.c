/* Each mistake is refused with its line, what was expected, and the nearest valid word. */
#include "folder.h"

FOLDER_SUITE(mistakes);

struct mistake {
    const char *yaml, *message;
};

static void expect_all_refused(const struct mistake *mistakes)
{
    for (; mistakes->yaml; mistakes++)
        expect_refusal(mistakes->yaml, mistakes->message);
}

Test(mistakes, in_the_yaml)
{
    expect_all_refused((const struct mistake[]){
        {"", "s.yaml:1: scenario: the key \"services\" is missing"},
        {"- a", "s.yaml:1: scenario: found a list; expected a mapping with folder, name, postgres"},
        {"a:\n\tb: 1", "s.yaml:2: not valid YAML: tab character"},
        {API "name: a\nname: b", "s.yaml:3: duplicate key \"name\"; it is already on line 2"},
        {API "name: caf\xe9", "s.yaml:2: this is not UTF-8 text"},
        {API "name: \"a\\0\"", "s.yaml:2: an escape here is NUL"},
        {API "name: &a [*a]", "s.yaml:2: *a names no anchor"},
        {API "name: !secret a", "s.yaml:2: the only tag allowed is !!str"},
        {API "name: {{a}}", "s.yaml:2: a key must be text"},
        {API "<<: a", "s.yaml:2: \"<<\" takes a mapping"},
        {API "---\n" API, "s.yaml:2: a second document"},
        {0},
    });
}

Test(mistakes, at_the_top)
{
    expect_all_refused((const struct mistake[]){
        {API "worklaod: []", "s.yaml:2: scenario: unknown key \"worklaod\"; did you mean "
                             "\"workload\"? Expected folder, name, postgres, redis"},
        {API "\npending:\n\ndepth: 1", "s.yaml:3: pending: found no value; expected text"},
        {API "faults:\n- kill\n- cutt", "s.yaml:4: faults: unknown fault \"cutt\"; did you mean"},
        {API "faults: []", "s.yaml:2: faults: found an empty list; expected at least one"},
        {API "depth: 0", "s.yaml:2: depth: found \"0\"; expected a whole number from 1 to 8"},
        {API "outage: 10", "s.yaml:2: outage: \"10\" is not a duration"},
        {API "outage: 0s", "expected a duration above zero"},
        {API "max_delay: 400d", "\"400d\" is longer than the limit of 366d"},
        {API "expect_violation: duplicate", "did you mean \"duplicate-effect\"?"},
        {API "postgres: {schema: no.sql}", "s.yaml:2: schema: \"no.sql\" does not exist"},
        {API "postgres: {schema: .}", "has no *.sql file"},
        {API "redis: {schema: s.yaml}", "unknown key \"schema\"; expected settings or setup"},
        {0},
    });
}

Test(mistakes, in_services_and_sinks)
{
    expect_all_refused((const struct mistake[]){
        {"services: {}", "s.yaml:1: services: found an empty mapping; expected at least one"},
        {"services:\n  a:\n    http: true", "s.yaml:2: a: the key \"run\" is missing"},
        {"services: {a: {run: x, http: yes}}", "http: found \"yes\"; expected true or false"},
        {"services: {a: {run: x, replicas: 17}}", "expected a whole number from 1 to 16"},
        {"services: {a: {run: x, restart: no}}", "expected always or never"},
        {"services: {a: {run: x, cwd: s.yaml}}", "cwd: found \"s.yaml\"; expected a folder"},
        {"services: {a: {run: x, env: [A=1]}}", "env: found a list; expected a mapping"},
        {"services: {a: {run: x, ready: {http: /}}}", "needs `http: true`"},
        {"services: {a.b: {run: x}}", "\"a.b\" cannot be a name"},
        {"services: {clock: {run: x}}", "the name \"clock\" is reserved"},
        {"sinks: {api: {}}\n" API, "s.yaml:2: \"api\" already names a sink"},
        {API "sinks: {m: {respond: 99}}", "expected a status from 200 to 599"},
        {API "sinks: {m: {respond: {json: 1, body: a}}}", "found both \"json\" and \"body\""},
        {"sinks: {mailer: {}}\nservices:\n  a:\n    run: x ${mailr.url}",
         "s.yaml:4: ${mailr.url}: unknown name \"mailr\"; did you mean \"mailer\"?"},
        {API "postgres: {setup: '${api.uri}'}", "did you mean \"url\"?"},
        {API "postgres: {setup: '${worker.port}'}", "the service \"worker\" has no address"},
        {0},
    });
}

#define ENTRY(text) API "workload:\n- " text
#define REQUEST(members) ENTRY("request: {to: api, path: /, " members "}")

Test(mistakes, in_the_workload)
{
    expect_all_refused((const struct mistake[]){
        {API "workload: {sql: A}", "s.yaml:2: workload: found a mapping; expected a list"},
        {ENTRY("reqest: {}"), "s.yaml:3: workload: unknown entry \"reqest\"; did you mean"},
        {ENTRY("request:\n  to: api"), "s.yaml:4: workload: found \"to\" beside \"request\""},
        {ENTRY("request: {to: apj, path: /}"), "s.yaml:3: to: unknown HTTP service \"apj\"; did"},
        {ENTRY("request: {to: worker, path: /}"), "give it `http: true`"},
        {ENTRY("request: {to: api, path: a}"), "expected a path on one line that starts with /"},
        {REQUEST("method: PSOT"), "did you mean \"POST\"?"},
        {REQUEST("headers: {a b: c}"), "expected a header's name"},
        {REQUEST("headers: {a: \"b\\r\\nc: d\"}"), "without control characters"},
        {REQUEST("expect: 6xx"), "a class such as 5xx"},
        {REQUEST("retry: never"), "expected true, false or always"},
        {REQUEST("json: [.nan]"), "JSON has no .nan"},
        {REQUEST("json: {u: '${no.url}'}"), "s.yaml:3: ${no.url}: unknown name \"no\""},
        {ENTRY("publish: {to: redis, topic: t, json: {a: 1}}"), "add `redis: {}`"},
        {ENTRY("publish: {to: rabbitmq, topic: t, json: {a: 1}}"), "add `rabbitmq: {}`"},
        {"redis:\n" ENTRY("publish: {to: redis, exchange: x, topic: t, json: {a: 1}}"),
         "exchange: a message to redis has none"},
        {"rabbitmq:\nservices: {rabbitmq: {run: x}}", "the name \"rabbitmq\" is reserved"},
        {ENTRY("down: api"), "down: unknown server or sink \"api\"; expected postgres"},
        {ENTRY("together:\n  - together: [sql: A]"), "s.yaml:4: together: \"together\" cannot"},
        {ENTRY("messages: {file: s.yaml, to: api}"), "expected topic or path"},
        {ENTRY("messages: {file: no, to: api, path: /}"), "\"no\" does not exist"},
        {0},
    });
}

#define CHECK(text) API "checks:\n  " text

Test(mistakes, in_checks)
{
    expect_all_refused((const struct mistake[]){
        {CHECK("a: {none: A, is: 1}"), "s.yaml:3: a: \"is\" needs \"sql\""},
        {CHECK("a: {sql: A}"), "s.yaml:3: a: \"sql\" needs \"is\""},
        {CHECK("a: {}"), "expected sql, none, delivery, same_as_clean, run, outcome or idempotent"},
        {CHECK("a: {none: A, run: B}"), "found both \"none\" and \"run\""},
        {CHECK("a: {delivery: {expected: A}}"), "the key \"effects\" is missing"},
        {CHECK("a: {delivery: {expected: A, effects: B, promise: exactly-once}}"),
         "s.yaml:3: promise: no sender can keep exactly-once. If it dies"},
        {CHECK("progress: {none: A}"), "\"progress\" is a check that always runs"},
        {ENTRY("check: {a: {none: A}}\nchecks: {a: {none: B}}"),
         "s.yaml:4: \"a\" already names the check on line 3"},
        {0},
    });
}

Test(mistakes, in_the_version_and_database)
{
    expect_all_refused((const struct mistake[]){
        {API "postgres: {version: 14}", "version: found \"14\"; expected a major version, 15 or"},
        {API "postgres: {version: 17.2}", "version: found \"17.2\"; expected a major version"},
        {API "postgres: {database: a/b}", "database: found \"a/b\"; expected up to 63 letters"},
        {API "postgres: {database: template1}", "not one of the server's templates"},
        {API "postgres: {database: ''}",
         "s.yaml:2: database: found the string \"\"; expected text"},
        {0},
    });
}
