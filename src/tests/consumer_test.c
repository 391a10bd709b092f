#include "tests/rig.h"

#define NOTIFIED "SELECT student, title FROM notifications ORDER BY id"
#define UNACKNOWLEDGED "XPENDING plans notify - + 100"

TestSuite(consumer, .init = rig_up, .fini = rig_down);

static void publish(const char *student, int sequence, const char *title)
{
    g_autofree char *plan_id = g_uuid_string_random();
    g_autofree char *payload = g_strdup_printf(
        "{\"plan_id\": \"%s\", \"teacher\": \"ada\", \"student\": \"%s\", \"title\": \"%s\"}",
        plan_id, student, title);
    redis("XADD plans * id %s-%d aggregate %s sequence %d payload %s", student, sequence, student,
          sequence, payload);
}

Test(consumer, a_repeat_is_an_attempt_and_not_an_effect)
{
    publish("sam", 1, "Week 1");
    publish("sam", 1, "Week 1");
    GPid consumer = service_start("consumer");
    await_sql("SELECT attempts FROM inbox", "2");
    expect_text(sql(NOTIFIED), "sam|Week 1");

    sql("DELETE FROM inbox"); /* Even once pruned, it is behind the aggregate's sequence. */
    publish("sam", 1, "Week 1");
    await_sql("SELECT attempts FROM inbox", "1");
    expect_text(sql(NOTIFIED), "sam|Week 1");
    cr_assert(process_end(consumer, SIGTERM) == 0);
}

Test(consumer, early_messages_wait_for_the_gap_to_close)
{
    service_start("consumer");
    publish("sam", 3, "Week 3");
    publish("sam", 2, "Week 2");
    publish("kim", 1, "Scales");
    await_sql(NOTIFIED, "kim|Scales");
    publish("sam", 1, "Week 1");
    await_sql(NOTIFIED, "kim|Scales,sam|Week 1,sam|Week 2,sam|Week 3");
    expect_text(sql("TABLE inbox_held"), "");
}

Test(consumer, each_handler_gets_every_message)
{
    publish("sam", 1, "Week 1");
    service_start("consumer");
    g_setenv("CONSUMER_HANDLER", "activity", true);
    service_start("consumer");
    await_sql("SELECT title, teacher FROM notifications JOIN activity USING (plan_id)",
              "Week 1|ada");
}

Test(consumer, reclaims_what_a_dead_consumer_held)
{
    g_setenv("CONSUMER_LEASE_SECONDS", "1", true);
    publish("sam", 1, "Week 1");
    sql("BEGIN; LOCK notifications");
    GPid doomed = service_start("consumer");
    await_sql("SELECT count(*) FROM pg_locks WHERE NOT granted", "1");
    process_end(doomed, SIGKILL);
    sql("COMMIT");
    cr_assert(redis(UNACKNOWLEDGED) == 1);

    service_start("consumer");
    await(redis(UNACKNOWLEDGED) == 0);
    expect_text(sql(NOTIFIED), "sam|Week 1");
}

Test(consumer, a_poison_message_is_parked_without_undoing_the_one_before_it)
{
    sql("ALTER TABLE notifications ADD CONSTRAINT too_strict CHECK (title <> 'Week 2')");
    publish("sam", 3, "Week 3");
    publish("sam", 2, "Week 2");
    publish("sam", 1, "Week 1");
    publish("kim", 1, "Scales");
    service_start("consumer");
    await_sql(NOTIFIED, "sam|Week 1,kim|Scales");
    expect_part(practice(0, "admin", "parked"), "too_strict");
    expect_part(practice(1, "admin", "requeue", "sam-2"), "parked again");

    sql("ALTER TABLE notifications DROP CONSTRAINT too_strict");
    practice(0, "admin", "requeue", "sam-2");
    expect_text(sql(NOTIFIED), "sam|Week 1,kim|Scales,sam|Week 2,sam|Week 3");
}

Test(consumer, unreadable_entries_are_parked_and_acknowledged)
{
    redis("XADD plans * hello world");
    redis("XADD plans * id a aggregate sam sequence first payload {}");
    redis("XADD plans * id b aggregate sam sequence 1 payload %s", "\xff");
    redis("XADD plans * id c aggregate lou sequence 1 payload not-json");
    publish("sam", 1, "Week 1");
    service_start("consumer");
    await_sql(NOTIFIED, "sam|Week 1");
    await(redis(UNACKNOWLEDGED) == 0);
    expect_text(sql("SELECT count(parked_at) FROM inbox_held"), "4");
}
