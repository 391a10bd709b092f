#include "api/http.h"
#include "tests/client.h"
#include "tests/rig.h"

#define STORED                                                                                     \
    "SELECT (SELECT count(*) FROM idempotency_keys), (SELECT count(*) FROM plans), count(*)"       \
    " FROM outbox"
#define WAITING "SELECT count(*) FROM pg_locks WHERE NOT granted"

static GPid api;

static void start(void)
{
    rig_up();
    api = service_start("api");
}

TestSuite(api, .init = start, .fini = rig_down);

static const char *receipt(struct answer answer)
{
    cr_assert(answer.status == 201, "%ld: %s", answer.status, answer.body);
    return answer.body;
}

static void expect_problem(struct answer answer, long status, const char *type)
{
    g_autofree char *member = g_strdup_printf("\"type\":\"/problems/%s\"", type);
    cr_assert(answer.status == status, "%s got %ld: %s", type, answer.status, answer.body);
    expect_text(answer.content_type, "application/problem+json");
    expect_part(answer.body, member);
}

static void *save_week_1(void *answer)
{
    *(struct answer *)answer = client_save("k", PLAN("Week 1", 1));
    return NULL;
}

/* Returns once the save waits for a lock that the test holds. */
static GThread *start_blocked_save(struct answer *answer, const char *waiting)
{
    GThread *thread = g_thread_new("save", save_week_1, answer);
    await_sql(WAITING, waiting);
    return thread;
}

Test(api, a_retry_gets_the_stored_receipt_however_it_is_spelt)
{
    const char *first = receipt(client_save("k", PLAN("Week 1", 1)));
    const char *respelt = "{\"exercises\": [{\"minutes\": 1e1, \"id\": \"scales\"}],"
                          " \"revision\": 1.0, \"title\": \"\\u0057eek 1\", \"student\": \"sam\"}";
    expect_text(receipt(client_save("\"k\"", respelt)), first);
    expect_part(first, sql("SELECT id FROM plans"));
    expect_text(sql(STORED), "1|1|1");
}

Test(api, a_twin_waits_for_the_first_and_shares_its_receipt)
{
    struct answer first, second;
    sql("BEGIN; LOCK plans");
    GThread *threads[2] = {start_blocked_save(&first, "1")};
    threads[1] = start_blocked_save(&second, "2");
    sql("COMMIT");
    g_thread_join(threads[0]);
    g_thread_join(threads[1]);
    expect_text(receipt(second), receipt(first));
    expect_text(sql(STORED), "1|1|1");
}

Test(api, a_key_belongs_to_one_teacher_and_one_content)
{
    const char *first = receipt(client_save("k", PLAN("Week 1", 1)));
    expect_problem(client_save("k", PLAN("Week 2", 1)), 409, "key-conflict");
    cr_assert(receipt(client_send("/plans", "ben-token", "k", PLAN("Week 1", 1))) != first);
    expect_text(receipt(client_save("k", PLAN("Week 1", 1))), first);
    expect_text(sql("SELECT teacher, title FROM plans ORDER BY 1"), "ada|Week 1,ben|Week 1");
}

Test(api, an_expired_key_makes_a_second_plan)
{
    const char *first = receipt(client_save("k", PLAN("Week 1", 1)));
    sql("UPDATE idempotency_keys SET expires_at = expires_at - interval '24 hours'");
    cr_assert(receipt(client_save("k", PLAN("Week 1", 1))) != first);
    expect_text(sql(STORED), "1|2|2");
}

Test(api, a_revision_withdrawn_in_flight_is_refused_and_the_key_stays_free)
{
    struct answer answer;
    sql("BEGIN; LOCK outbox");
    GThread *save = start_blocked_save(&answer, "1");
    practice(0, "admin", "withdraw-catalog", "1");
    sql("COMMIT");
    g_thread_join(save);
    expect_problem(answer, 422, "stale-catalog");
    expect_text(sql(STORED), "0|0|0");

    const char *fresh = receipt(client_save("k", PLAN("Week 1", 2)));
    practice(0, "admin", "withdraw-catalog", "2");
    expect_text(receipt(client_save("k", PLAN("Week 1", 2))), fresh);
}

Test(api, a_lost_commit_is_an_unknown_outcome)
{
    struct answer answer;
    sql("CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql"
        "    AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';"
        "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON plans INITIALLY DEFERRED"
        "    FOR EACH ROW EXECUTE FUNCTION hang();"
        "SELECT pg_advisory_lock(1)");
    GThread *save = start_blocked_save(&answer, "1");
    sql("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted");
    g_thread_join(save);
    expect_problem(answer, 503, "outcome-unknown");

    sql("SELECT pg_advisory_unlock(1)");
    receipt(client_save("k", PLAN("Week 1", 1)));
    expect_text(sql(STORED), "1|1|1");
}

Test(api, serves_again_as_soon_as_postgres_is_back)
{
    const char *first = receipt(client_save("k", PLAN("Week 1", 1)));
    postgres_crash();
    expect_problem(client_save("k", PLAN("Week 1", 1)), 503, "unavailable");
    postgres_start();
    expect_text(receipt(client_save("k", PLAN("Week 1", 1))), first);
}

Test(api, sigterm_lets_a_save_in_hand_finish)
{
    struct answer answer;
    sql("BEGIN; LOCK plans");
    GThread *save = start_blocked_save(&answer, "1");
    kill(api, SIGTERM);
    sql("COMMIT");
    g_thread_join(save);
    receipt(answer);
    cr_assert(process_end(api, 0) == 0);
}

Test(api, bad_requests_get_a_typed_4xx_and_store_nothing)
{
    g_autofree char *huge = g_strnfill((size_t)40 * MAX_BODY_BYTES, ' ');
    g_autofree char *bottomless = g_strnfill(50000, '[');
    g_autofree char *deep =
        g_strdup_printf("%.33s%.33s", bottomless, "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]");
    g_autofree char *long_key = g_strnfill(256, 'k');
    const struct {
        const char *body;
        long status;
        const char *type;
    } bodies[] = {
        {"", 400, "malformed-json"},
        {"{\"student\":", 400, "malformed-json"},
        {PLAN("\xff", 1), 400, "malformed-json"},
        {PLAN("\\u0000", 1), 400, "malformed-json"},
        {"{\"title\":1,\"title\":2}", 400, "duplicate-member"},
        {PLAN("Week 1", 9007199254740993), 400, "unsafe-number"},
        {deep, 400, "too-deep"},
        {bottomless, 400, "too-deep"},
        {huge, 413, "too-large"},
        {"[]", 422, "invalid-plan"},
        {PLAN("", 1), 422, "invalid-plan"},
        {PLAN("Week 1", 1.5), 422, "invalid-plan"},
        {PLAN("Week 1\",\"extra\":\"", 1), 422, "invalid-plan"},
        {"{\"student\":\"sam\",\"title\":\"t\",\"revision\":1,\"exercises\":[]}", 422,
         "invalid-plan"},
        {"{\"student\":\"sam\",\"title\":\"t\",\"revision\":1,"
         "\"exercises\":[{\"id\":\"chords\",\"minutes\":5}]}",
         422, "unknown-exercise"},
        {PLAN("Week 1", 99), 422, "stale-catalog"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        expect_problem(client_save("k", bodies[i].body), bodies[i].status, bodies[i].type);

    const char *plan = PLAN("Week 1", 1);
    expect_problem(client_save(NULL, plan), 400, "missing-key");
    expect_problem(client_save(long_key, plan), 400, "invalid-key");
    expect_problem(client_send("/plans", NULL, "k", plan), 401, "bad-token");
    expect_problem(client_send("/plans", "nobody-token", "k", plan), 401, "bad-token");
    expect_problem(client_send("/plans", "ada-token", "k", NULL), 405, "wrong-method");
    expect_problem(client_send("/plan", "ada-token", "k", plan), 404, "not-found");
    expect_text(sql(STORED), "0|0|0");
    cr_assert(process_end(api, SIGTERM) == 0); /* Under the sanitizers, this means no leaks. */
}

Test(api, text_stays_text)
{
    receipt(client_save("it's $1", PLAN("O'Neill's \\\"air\\\"; 100%s \\\\", 1)));
    expect_text(sql("SELECT key, title FROM idempotency_keys, plans"),
                "it's $1|O'Neill's \"air\"; 100%s \\");
}

Test(api, metrics_show_what_is_owed)
{
    expect_part(client_send("/metrics", NULL, NULL, NULL).body,
                "\npractice_oldest_pending_seconds 0\n");
    receipt(client_save("k", PLAN("Week 1", 1)));
    sql("UPDATE outbox SET created_at = now() - interval '1000 s', attempts = 3, parked_at = now();"
        "INSERT INTO inbox VALUES ('notify', 'm', 3)");
    const char *page = client_send("/metrics", NULL, NULL, NULL).body;
    cr_assert(g_regex_match_simple("\npractice_oldest_pending_seconds 1\\d{3}\\.", page, 0, 0));
    expect_part(page, "\npractice_publish_attempts 3\n");
    expect_part(page, "\npractice_duplicate_deliveries 2\n");
    expect_part(page, "\npractice_parked_messages 1\n");
}
