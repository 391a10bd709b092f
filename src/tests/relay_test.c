#include "tests/receiver.h"
#include "tests/rig.h"

#define PENDING "SELECT count(*) FROM outbox WHERE published_at IS NULL"

extern const char claim_sql[];

static void up_for_capture(void)
{
    rig_up();
    practice(0, "admin", "enable-capture");
    g_setenv("RELAY_SOURCE", "capture", true);
}

TestSuite(polling, .init = rig_up, .fini = rig_down);
TestSuite(capture, .init = up_for_capture, .fini = rig_down);

/* One claim, made of both sources. */
#define TestBoth(name)                                                                             \
    static void name(void);                                                                        \
    Test(polling, name)                                                                            \
    {                                                                                              \
        name();                                                                                    \
    }                                                                                              \
    Test(capture, name)                                                                            \
    {                                                                                              \
        name();                                                                                    \
    }                                                                                              \
    static void name(void)

TestBoth(two_relays_send_each_message_once_and_in_order)
{
    receiver_start();
    g_setenv("RELAY_BATCH", "7", true);
    GPid relays[] = {service_start("relay"), service_start("relay")};
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 1; i <= 100; i++) {
        sql("SELECT outbox_append(name, '{}') FROM unnest('{sam,kim,lou}'::text[]) name");
        g_string_append_printf(expected, "%d ", i);
    }
    await_sql(PENDING, "0");
    expect_text(receiver_accepted("sam"), expected->str);
    expect_text(receiver_accepted("kim"), expected->str);
    expect_text(receiver_accepted("lou"), expected->str);
    cr_assert(process_end(relays[0], SIGTERM) == 0 && process_end(relays[1], SIGTERM) == 0);
}

TestBoth(a_message_that_backs_off_holds_up_only_its_own_aggregate)
{
    receiver_start();
    receiver_answer("kim", 503);
    g_setenv("RELAY_BATCH", "2", true);
    sql("SELECT outbox_append(name, '{}') FROM unnest('{kim,kim,kim,sam}'::text[]) name");
    service_start("relay");
    await_sql(PENDING, "3");
    expect_text(receiver_accepted("sam"), "1 ");
    expect_text(sql("SELECT attempts > 0 FROM outbox WHERE aggregate = 'kim' ORDER BY id"),
                "t,f,f");

    receiver_answer("kim", 200);
    await_sql(PENDING, "0");
    expect_text(receiver_accepted("kim"), "1 2 3 ");
    cr_assert(receiver_keys() == 4, "a retry changed a message's id");
}

TestBoth(a_refused_message_is_parked_until_it_is_requeued)
{
    receiver_start();
    receiver_answer("kim", 422);
    service_start("relay");
    append("kim", "Week 1");
    await_sql("SELECT count(parked_at) FROM outbox", "1");
    append("kim", "Week 2");
    append("sam", "Week 1");
    await_sql(PENDING, "2");
    const char *id = sql("SELECT message_id FROM outbox WHERE parked_at IS NOT NULL");
    expect_part(practice(0, "admin", "parked"), id);
    expect_part(practice(0, "admin", "parked"), "the webhook answered 422");

    receiver_answer("kim", 200);
    practice(0, "admin", "requeue", id);
    await_sql(PENDING, "0");
    expect_text(receiver_accepted("kim"), "1 2 ");
    expect_text(practice(0, "admin", "parked"), "");
    cr_assert(receiver_keys() == 3, "the requeue changed a message's id");
}

TestBoth(no_number_of_failures_parks_or_loses_a_message)
{
    redis_crash();
    append("sam", "Week 1");
    sql("UPDATE outbox SET attempts = 1000000");
    GPid relay = service_start("relay");
    await_sql("SELECT attempts, parked_at FROM outbox", "1000001|");
    expect_text(sql("SELECT retry_at <= now() + interval '1 minute' FROM outbox"), "t");

    redis_start();
    sql("UPDATE outbox SET retry_at = now()");
    await_sql(PENDING, "0");
    cr_assert(redis("XLEN plans") == 1);
    cr_assert(process_end(relay, SIGTERM) == 0);
}

TestBoth(a_crash_of_postgres_loses_nothing)
{
    receiver_start();
    service_start("relay");
    append("sam", "Week 1");
    await_sql(PENDING, "0");
    postgres_crash();
    postgres_start();
    append("sam", "Week 2");
    await_sql(PENDING, "0");
    expect_text(receiver_accepted("sam"), "1 2 ");
}

Test(polling, a_full_broker_confirms_nothing)
{
    redis("CONFIG SET maxmemory 1");
    append("sam", "Week 1");
    service_start("relay");
    await_sql("SELECT left(last_error, 3), published_at FROM outbox", "OOM|");
    redis("CONFIG SET maxmemory 0");
    await_sql(PENDING, "0");
    cr_assert(redis("XLEN plans") == 1);
}

Test(polling, a_name_stays_inside_its_header)
{
    receiver_start();
    append("zo\u00eb\r\nb: c", "Week 1");
    service_start("relay");
    await_sql(PENDING, "0");
    expect_text(receiver_accepted("zo%C3%AB%0D%0Ab%3A%20c"), "1 ");
}

static gint64 rows_read_by_a_claim(void)
{
    g_autoptr(PGconn) db = db_connect(NULL);
    cr_assert(db_begin(db, NULL) && db_run(db, claim_sql, PARAMS("", "100"), NULL));
    g_autoptr(PGresult) read = db_query(db,
                                        "SELECT seq_tup_read + idx_tup_fetch FROM "
                                        "pg_stat_xact_user_tables WHERE relname = 'outbox'",
                                        NULL, NULL);
    return db_number(read, 0, 0);
}

Test(polling, a_claim_reads_neither_published_rows_nor_a_blocked_backlog)
{
    sql("INSERT INTO outbox (aggregate, sequence, payload, published_at)"
        "    SELECT 'sam', -n, '{}', now() FROM generate_series(1, 50000) n;"
        "ANALYZE outbox;"
        "INSERT INTO outbox (aggregate, sequence, payload)"
        "    SELECT name, n, '{}' FROM unnest('{kim,sam}'::text[]) name, generate_series(1, 10000) "
        "n;"
        "UPDATE outbox SET parked_at = now() WHERE aggregate = 'kim' AND sequence = 1");
    cr_expect(rows_read_by_a_claim() < 100, "with stale statistics");
    sql("ANALYZE outbox");
    cr_expect(rows_read_by_a_claim() < 100, "with fresh statistics");
}

Test(capture, confirms_no_position_past_an_unpublished_message)
{
    receiver_start();
    receiver_answer("kim", 503);
    append("kim", "Week 1");
    const char *past_kim = sql("SELECT pg_current_wal_lsn()");
    append("sam", "Week 1");
    GPid relay = service_start("relay");
    await_sql(PENDING, "1");
    process_end(relay, SIGTERM);
    await_sql("SELECT active FROM pg_replication_slots", "f");
    const char *confirmed = "SELECT confirmed_flush_lsn >= '%s' FROM pg_replication_slots";
    expect_text(sql(confirmed, past_kim), "f");

    receiver_answer("kim", 200);
    service_start("relay");
    await(g_str_equal(sql(confirmed, past_kim), "t"));
    expect_text(receiver_accepted("kim"), "1 ");
    expect_text(receiver_accepted("sam"), "1 ");
}

/* Waiting for a standby that does not exist keeps a commit in the log and out of sight. */
Test(capture, waits_for_a_commit_that_is_logged_but_not_yet_visible)
{
    receiver_start();
    service_start("relay");
    sql("ALTER SYSTEM SET synchronous_standby_names = absent");
    sql("SELECT pg_reload_conf()");
    await_sql("SHOW synchronous_standby_names", "absent");
    sql("CHECKPOINT"); /* It is the checkpointer that puts this setting into force. */
    g_autoptr(PGconn) writer = db_connect(NULL);
    cr_assert(PQsendQuery(writer, "SELECT outbox_append('sam', '{}')"));
    await_sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'", "1");
    await_sql("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle' AND query = 'COMMIT'",
              "1");
    expect_text(receiver_accepted("sam"), "");

    sql("ALTER SYSTEM RESET synchronous_standby_names");
    sql("SELECT pg_reload_conf()");
    await_sql("SELECT count(published_at) FROM outbox", "1");
    expect_text(receiver_accepted("sam"), "1 ");
}

Test(capture, takes_over_the_backlog_from_before_its_slot)
{
    practice(0, "admin", "disable-capture");
    append("sam", "Week 1");
    practice(0, "admin", "enable-capture");
    service_start("relay");
    await_sql(PENDING, "0");
    cr_assert(redis("XLEN plans") == 1);
}
