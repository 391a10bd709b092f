#include "tests/client.h"
#include "tests/rig.h"

TestSuite(admin, .init = rig_up, .fini = rig_down);

Test(admin, migrate_repeats_safely_and_refuses_a_newer_schema)
{
    expect_text(practice(0, "admin", "migrate"), "schema version 1");
    expect_text(sql("SELECT count(*) FROM teachers"), "2");
    sql("INSERT INTO schema_versions VALUES (99)");
    expect_part(practice(2, "admin", "migrate"), "version 99");
}

Test(admin, a_made_token_works_and_is_stored_only_as_a_hash)
{
    const char *token = practice(0, "admin", "add-teacher", "cy");
    expect_text(sql("SELECT id FROM teachers WHERE token_hash = sha256('%s')", token), "cy");
    service_start("api");
    cr_assert(client_send("/plans", token, "k", PLAN("Week 1", 1)).status == 201);
}

Test(admin, mistakes_are_named)
{
    expect_part(practice(2, "serve"), "usage: practice api");
    expect_part(practice(2, "admin", "requeue"), "MESSAGE_ID");
    expect_part(practice(1, "admin", "requeue", "nothing"), "no readable message");
    expect_part(practice(1, "admin", "withdraw-catalog", "7"), "no revision 7");
    const char *wrong[][3] = {
        {"relay", "RELAY_SOURCE", "guess"},      {"relay", "RELAY_TRANSPORT", "pigeon"},
        {"relay", "RELAY_BATCH", "0"},           {"consumer", "CONSUMER_HANDLER", "other"},
        {"consumer", "REDIS_URL", "nonsense"},   {"api", "LISTEN_ADDRESS", "nonsense"},
        {"api", "INBOX_RETENTION_SECONDS", "60"}};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_setenv(wrong[i][1], wrong[i][2], true);
        expect_part(practice(2, wrong[i][0]), wrong[i][1]);
        g_unsetenv(wrong[i][1]);
    }
}

Test(admin, prune_takes_only_what_is_finished_and_old)
{
    sql("INSERT INTO outbox (aggregate, sequence, payload, created_at, published_at, parked_at)"
        "    VALUES ('old', 1, '{}', '2001-01-01', now() - interval '8 days', NULL),"
        "           ('recent', 1, '{}', '2001-01-01', now() - interval '6 days', NULL),"
        "           ('unsent', 1, '{}', '2001-01-01', NULL, NULL),"
        "           ('parked', 1, '{}', '2001-01-01', NULL, '2001-01-01');"
        "INSERT INTO idempotency_keys SELECT 'ada', n, '', '', now() FROM generate_series(1, "
        "25000) n;"
        "INSERT INTO idempotency_keys VALUES ('ada', 'live', '', '', now() + interval '1 hour');"
        "INSERT INTO inbox VALUES ('notify', 'old', 1, now() - interval '31 days'),"
        "                         ('notify', 'recent', 1, now() - interval '29 days')");
    expect_text(practice(0, "admin", "prune"),
                "outbox: 1 pruned\nkeys: 25000 pruned\ninbox: 1 pruned");
    expect_text(sql("SELECT aggregate FROM outbox ORDER BY id"), "recent,unsent,parked");
    expect_text(sql("SELECT key, message_id FROM idempotency_keys, inbox"), "live|recent");
}

Test(admin, prune_keeps_the_stream_entries_that_any_group_still_needs)
{
    for (int ms = 1; ms <= 4; ms++)
        redis("XADD plans %d-0 a b", ms);
    redis("XGROUP CREATE plans notify 4-0");
    redis("XGROUP CREATE plans activity 1-0");
    redis("XREADGROUP GROUP activity member COUNT 2 STREAMS plans >");
    expect_part(practice(0, "admin", "prune"), "stream: 1 pruned");
    cr_assert(redis("XRANGE plans 2 4") == 3);
}

Test(admin, reconcile_finds_a_message_that_the_broker_lost_and_requeue_repairs_it)
{
    service_start("api");
    cr_assert(client_save("k", PLAN("Week 1", 1)).status == 201);
    expect_part(practice(1, "admin", "reconcile"), "\"pending\"");
    service_start("relay");
    await_sql("SELECT count(published_at) FROM outbox", "1");
    redis("DEL plans");
    service_start("consumer");
    expect_part(practice(1, "admin", "reconcile"), "\"published\"");

    practice(0, "admin", "requeue", sql("SELECT message_id FROM outbox"));
    await_sql("SELECT count(*) FROM notifications", "1");
    expect_text(practice(0, "admin", "reconcile"), "");

    sql("INSERT INTO notifications (plan_id, student, title)"
        " SELECT unnest(ARRAY[id, gen_random_uuid()]), student, title FROM plans");
    expect_part(practice(1, "admin", "reconcile"), "\"duplicated\"");
    expect_part(practice(1, "admin", "reconcile"), "\"phantom\"");
}
