/* The state that each trial starts from. */
#include "sandbox.h"

SANDBOX_SUITE(reset);

/* Each start notes what it finds, and then changes it all. A cut restarts nothing. */
static void expect_same_start(const char *first)
{
    g_autofree char *text = read_file("starts");
    g_auto(GStrv) starts = g_strsplit(g_strchomp(text), "\n", -1);
    cr_expect_gt(g_strv_length(starts), 3);
    for (char **start = starts; *start; start++)
        cr_expect_str_eq(*start, first);
}

#define NOTING(query, changes)                                                                     \
    "services:\n" SERVICE("s", "puppet \"sql " query                                               \
                               "\" 'exit 0' | grep value >>starts; puppet " changes)
#define SEEDED                                                                                     \
    "postgres: {schema: tables.sql, setup: \"psql -c 'INSERT INTO a VALUES (7), (8)'\"}\n",        \
        "sinks: {mailer: {}}\n", BRIEF,                                                            \
        NOTING("SELECT string_agg(a::text, '') || (SELECT last_value FROM a_id_seq) FROM a",       \
               "'sql UPDATE a SET v = 0 WHERE v = 7; INSERT INTO a VALUES (9)'")

Test(reset, every_trial_starts_from_the_seeded_rows_and_sequences)
{
    RUN(PASS, "--faults cut,outage", SEEDED);
    expect_same_start("value: (7,1)(8,2)2");
}

Test(reset, every_cold_trial_starts_from_them_too)
{
    RUN(PASS, "--faults cut --cold", SEEDED);
    expect_same_start("value: (7,1)(8,2)2");
}

Test(reset, a_truncated_table_gets_its_rows_back)
{
    write_file("tables.sql", "CREATE TABLE a AS SELECT 7 v");
    RUN(PASS, "--faults cut", BASE, NOTING("SELECT count(*) FROM a", "'sql TRUNCATE a'"));
    expect_same_start("value: 1");
}

Test(reset, a_table_that_a_service_made_is_gone_in_the_next_trial)
{
    RUN(PASS, "--faults cut", BASE,
        NOTING("SELECT to_regclass('c') IS NULL", "'sql CREATE TABLE c ()'"));
    expect_same_start("value: t");
}

Test(reset, no_session_state_reaches_the_next_trial)
{
    RUN(PASS, "--faults cut", BASE,
        NOTING("SELECT concat_ws(' ', current_setting('work_mem'), "
               "(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'), "
               "(SELECT count(*) FROM pg_listening_channels()), "
               "(SELECT count(*) FROM pg_prepared_statements))",
               "'sql SET work_mem = 64; SELECT pg_advisory_lock(1); LISTEN c' "
               "'prepare p SELECT 1' " INSERT));
    expect_same_start("value: 4MB 0 0 0");
}

Test(reset, every_trial_starts_from_what_the_setup_left_in_redis)
{
    RUN(PASS, "--faults cut", BASE, "redis: {setup: redis-cli -u $REDIS_URL SET k 7}\nservices:\n",
        SERVICE("s",
                "puppet 'redis GET k' 'exit 0' | grep -v lost >>starts; puppet 'redis INCR k'"));
    expect_same_start("redis: 7");
}

/* Some hundred pages, with values that COPY must escape, and a column that it must leave out. */
static void write_large_table(void)
{
    write_file("tables.sql",
               "CREATE TABLE a (id int PRIMARY KEY, gone int, v text,\n"
               "                twice int GENERATED ALWAYS AS (2 * id) STORED);\n"
               "ALTER TABLE a DROP gone;\n"
               "INSERT INTO a SELECT n, nullif(E'\\t\\\\\\n' || n % 7, E'\\t\\\\\\n0')\n"
               "FROM generate_series(1, 20000) n;\n"
               "CREATE TABLE first AS SELECT *, xmin AS writer FROM a;\n"
               "CREATE VIEW differences AS SELECT FROM a FULL JOIN first USING (id)\n"
               "WHERE (a.v, a.twice) IS DISTINCT FROM (first.v, first.twice);\n"
               "CREATE VIEW rewritten AS SELECT FROM a JOIN first USING (id)\n"
               "WHERE NOT a.xmin = writer");
}

#define SCATTERED_WRITES                                                                           \
    "'sql UPDATE a SET v = 0 WHERE id IN (7, 9000)' 'sql DELETE FROM a WHERE id IN (8, 20000)' "   \
    "'sql INSERT INTO a SELECT generate_series(30000, 30500)' "

Test(reset, a_large_table_gets_back_only_the_rows_that_changed)
{
    write_large_table();
    RUN(PASS, "--faults cut", BASE,
        NOTING("SELECT (SELECT count(*) FROM differences) || ' ' || "
               "(SELECT count(*) <= 4 FROM rewritten)",
               SCATTERED_WRITES));
    expect_same_start("value: 0 true");
}

Test(reset, a_service_that_vacuums_a_large_table_hides_no_change)
{
    write_large_table();
    RUN(PASS, "--faults cut", BASE,
        NOTING("SELECT count(*) FROM differences", SCATTERED_WRITES "'sql VACUUM FREEZE a'"));
    expect_same_start("value: 0");
}
