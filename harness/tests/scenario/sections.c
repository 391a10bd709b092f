/* Each key lands in its member, and each absent key gives its default. */
#include "folder.h"

FOLDER_SUITE(sections);

Test(sections, one_service_is_enough)
{
    const struct scenario *scenario = load("services: {a: {run: ./a}}");
    cr_expect_str_eq(scenario->name, "s");
    cr_expect(g_path_is_absolute(scenario->folder));
    cr_assert_eq(scenario->servers->len, 1);
    cr_expect_str_eq(((struct server_spec *)scenario->servers->pdata[0])->name, "postgres");
    cr_expect(scenario->workload->len == 0 && scenario->checks->len == 0);
    g_autofree char *faults = fault_set_text(scenario->faults);
    cr_expect_str_eq(faults, "kill,term,cut,error,stall,freeze,duplicate,outage");
    cr_expect(scenario->depth == 1 && !scenario->expects_violation && !scenario->pending);
    cr_expect(scenario->recover_within_us == 6 * HOUR_US && scenario->max_delay_us == HOUR_US);
    cr_expect(scenario->settle_within_us == MINUTE_US && scenario->outage_us == 10 * MINUTE_US);

    const struct service_spec *service = scenario_service(scenario, "a");
    cr_expect_str_eq(service->cwd, scenario->folder);
    cr_expect(service->replicas == 1 && service->restart && !service->http);
    cr_expect_eq(service->grace_us, 30 * SECOND_US);
    cr_expect_null(scenario_service(scenario, "b"));
}

Test(sections, a_file_called_scenario_is_named_after_its_folder)
{
    write_file("scenario.yaml", API);
    g_autoptr(Scenario) scenario = scenario_load("./scenario.yaml", NULL);
    cr_expect_str_eq(scenario->name, FOLDER_NAME);
    cr_expect_str_eq(scenario->file, "./scenario.yaml");
}

Test(sections, the_top_level_overrides_the_defaults)
{
    const struct scenario *scenario =
        load(API "name: n\npending: P\nparked: Q\nfaults: [kill, reorder]\ndepth: 2\n"
                 "expect_violation: stuck\nrecover_within: 2d\nsettle_within: 5s\n"
                 "max_delay: 3m\noutage: 250ms\n");
    cr_expect_str_eq(scenario->name, "n");
    cr_expect_str_eq(scenario->pending, "P");
    cr_expect_str_eq(scenario->parked, "Q");
    cr_expect(scenario->pending_line == 3 && scenario->parked_line == 4 && scenario->depth == 2);
    cr_expect_eq(scenario->faults, FAULT_BIT(FAULT_KILL) | FAULT_BIT(FAULT_REORDER));
    cr_expect(scenario->expects_violation && scenario->expected_violation == VIOLATION_STUCK);
    cr_expect(scenario->recover_within_us == 48 * HOUR_US && scenario->outage_us == 250000);
    cr_expect(scenario->settle_within_us == 5000000 && scenario->max_delay_us == 3 * MINUTE_US);
}

Test(sections, postgres_is_first_and_a_schema_folder_is_in_order_of_name)
{
    const char *files[] = {"first.sql", "steps/01.sql", "steps/02.sql", "steps/notes.txt"};
    for (int i = 3; i >= 0; i--)
        write_file(files[i], "");
    const struct scenario *scenario =
        load(API "redis: {setup: ./seed}\npostgres: {schema: [first.sql, steps], migrate: ./up,"
                 " settings: {wal_level: logical}}");
    const struct server_spec *postgres = scenario->servers->pdata[0];
    const struct server_spec *redis = scenario->servers->pdata[1];
    cr_assert_eq(postgres->schema_files->len, 3);
    EACH (char, path, postgres->schema_files) {
        g_autofree char *expected = g_build_filename(scenario->folder, files[path_index], NULL);
        cr_expect_str_eq(path, expected);
    }
    cr_expect_str_eq(postgres->migrate, "./up");
    expect_pair(postgres->settings, 0, "wal_level", "logical");
    cr_expect_str_eq(redis->name, "redis");
    cr_expect_str_eq(redis->setup, "./seed");
}

Test(sections, a_service_may_name_one_that_comes_later)
{
    write_file("app/main", "");
    const struct scenario *scenario = load("services:\n"
                                           "  a:\n"
                                           "    run: ./a\n"
                                           "    cwd: app\n"
                                           "    replicas: 3\n"
                                           "    restart: never\n"
                                           "    grace: 2s\n"
                                           "    env: {B: '${b.url}', N: 010, EMPTY: ''}\n"
                                           "    ready: {log: up, sql: SELECT 1}\n"
                                           "  b: {run: ./b, http: true, ready: {http: /ok}}\n");
    const struct service_spec *a = scenario_service(scenario, "a");
    cr_expect(g_str_has_suffix(a->cwd, FOLDER_NAME "/app"));
    cr_expect(a->replicas == 3 && !a->restart && a->grace_us == 2 * SECOND_US && a->line == 2);
    expect_pair(a->env, 0, "B", "${b.url}");
    expect_pair(a->env, 1, "N", "010");
    expect_pair(a->env, 2, "EMPTY", "");
    cr_expect_str_eq(a->ready_log, "up");
    cr_expect_str_eq(a->ready_sql, "SELECT 1");
    cr_expect_str_eq(scenario_service(scenario, "b")->ready_http, "/ok");
}

static void expect_answers(const char *respond, const char *expected)
{
    g_autofree char *yaml = g_strdup_printf(API "sinks: {m: {respond: %s}}", respond);
    const struct sink_spec *sink = load(yaml)->sinks->pdata[0];
    g_autoptr(GString) actual = g_string_new(NULL);
    EACH (struct sink_answer, answer, sink->answers)
        g_string_append_printf(actual, "%s>%d %.4s %s;", answer->when ? answer->when : "",
                               answer->status, answer->content_type, answer->body);
    cr_expect_str_eq(actual->str, expected, "got %s", actual->str);
}

Test(sections, a_sink_ends_with_an_answer_for_any_call)
{
    expect_answers("[]", ">200 appl {};");
    expect_answers("204", ">204 appl ;");
    expect_answers("{status: 400, when: bad, body: no}", "bad>400 text no;>200 appl {};");
    expect_answers("[503, {json: [1]}, {when: x}]", "x>200 appl {};>503 appl {};>200 appl [1];");
}

Test(sections, a_sink_has_a_header_and_a_delay)
{
    const struct sink_spec *sink =
        load(API "sinks: {m: {dedupe: Key, delay: 2s}}")->sinks->pdata[0];
    cr_expect_str_eq(sink->dedupe, "Key");
    cr_expect_eq(sink->delay_us, 2 * SECOND_US);
}

Test(sections, each_kind_of_check_is_told_by_its_key)
{
    const struct scenario *scenario = load(
        API "checks:\n"
            "  a: {sql: A, is: 3.50}\n"
            "  b: {none: B}\n"
            "  c: {delivery: {expected: E, effects: F, promise: at-most-once, ordered: true}}\n"
            "  d: {same_as_clean: D}\n"
            "  e: {run: E}\n"
            "  f: {outcome: {}}\n"
            "  g: {idempotent: {request: {to: api, path: /}, effects: G}}\n"
            "  z: {sql: F, is: null}\n");
    struct check_spec **checks = (struct check_spec **)scenario->checks->pdata;
    for (int kind = 0; kind < CHECK_KIND_COUNT; kind++)
        cr_expect((int)checks[kind]->kind == kind && checks[kind]->line == kind + 3);
    cr_expect_str_eq(checks[0]->is, "3.50");
    cr_expect_str_eq(checks[3]->text, "D");
    cr_expect_null(checks[CHECK_KIND_COUNT]->is);
    const struct delivery_spec *delivery = &checks[2]->delivery;
    cr_expect_str_eq(delivery->effects, "F");
    cr_expect(!delivery->attempts && delivery->ordered);
    cr_expect_eq(delivery->promise, PROMISE_AT_MOST_ONCE);
}

Test(sections, durations_add_up_their_parts)
{
    int64_t us = 0;
    cr_expect(duration_parse("1h30m", &us, NULL) && us == 90 * MINUTE_US);
    cr_expect(duration_parse("1m 5 s", &us, NULL) && us == 65 * SECOND_US);
    cr_expect(duration_parse("0.3s", &us, NULL) && us == 300000);
    const char *bad[] = {"", "30", "s", "-1s", "1e3s", "0x1s", "1.2.3s", "1w", "367d", "infs"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        cr_expect_not(duration_parse(bad[i], &us, NULL), "%s", bad[i]);
}

static char *resolve(const char *name, const char *part, void *context)
{
    return g_strdup_printf("<%s %s %s>", (const char *)context, name, part);
}

Test(sections, only_addresses_are_expanded)
{
    g_autofree char *text =
        scenario_expand("${HOME} ${a-b.url}${c.port}/${f%.txt} ${row.id} ${a.url", resolve, "at");
    cr_expect_str_eq(text, "${HOME} <at a-b url><at c port>/${f%.txt} ${row.id} ${a.url");
}
