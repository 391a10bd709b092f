/* Real clients see through the proxy what they see without it, and their steps are the right ones.
 */
#include "sandbox.h"

SANDBOX_SUITE(clients);

#define BOTH_WAYS "'\"$FIXTURES\"/both_ways.sh"

static const char schema[] =
    "CREATE TABLE a (v int); CREATE TABLE b (v int); CREATE TABLE texts (v text);"
    "CREATE TABLE deferred (v int UNIQUE DEFERRABLE INITIALLY DEFERRED);"
    "CREATE TABLE parted (v int) PARTITION BY LIST (v);"
    "CREATE TABLE part PARTITION OF parted DEFAULT;"
    "CREATE FUNCTION add_b() RETURNS int AS 'INSERT INTO b VALUES (1) RETURNING v' LANGUAGE sql;"
    "CREATE PROCEDURE add_a() AS 'BEGIN INSERT INTO a VALUES (1); COMMIT; END' LANGUAGE plpgsql;"
    "CREATE TABLE noisy (v int);"
    "CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql"
    " AS $$BEGIN RAISE NOTICE 'committing'; RETURN NULL; END$$;"
    "CREATE CONSTRAINT TRIGGER t AFTER INSERT ON noisy INITIALLY DEFERRED"
    " FOR EACH ROW EXECUTE FUNCTION shout()";

static void compare(const char *servers, const char *client)
{
    write_file("tables.sql", schema);
    write_file("client.sh", client);
    g_autofree char *scenario =
        g_strconcat(servers, BRIEF "services: {s: {run: " BOTH_WAYS "'}}\n", NULL);
    /* No step here has a window for this fault, so only the clean run is made. */
    RUN(INCONCLUSIVE, "--faults reorder", scenario);
    cr_expect_eq(json_array_size(reported("reasons")), 1, "%s", output());
    cr_expect_eq(shell("diff -u direct.txt proxied.txt"), 0, "%s", output());
    shell("cat proxied.txt");
}

#define POSTGRES "postgres: {schema: tables.sql, setup: " BOTH_WAYS " postgres'}\n"
#define REDIS "redis: {setup: " BOTH_WAYS " redis'}\n"

/* Each line of the script is one of the puppet's arguments. */
static void expect_commits(const char *commits, const char *script)
{
    write_file("script", script);
    compare(POSTGRES, "echo exit 0 | cat script - | xargs -d '\\n' puppet");
    expect_steps("commit deliver", commits);
}

Test(clients, simple_queries_commit_where_the_server_would)
{
    expect_commits(
        "commit a, commit a+b, commit a+b, commit b, commit a, commit a, commit b",
        "sql INSERT INTO a VALUES (1)\n"
        "sql INSERT INTO a VALUES (2); INSERT INTO b VALUES (2)\n"
        "sql BEGIN; DELETE FROM b; UPDATE a SET v = 3; COMMIT; INSERT INTO b VALUES (3)\n"
        "sql INSERT INTO b VALUES (4); SELECT 1 / 0\n"
        "sql INSERT INTO b VALUES (5); ROLLBACK\n"
        "sql INSERT INTO a VALUES (6); COMMIT\n"
        "sql BEGIN; INSERT INTO a VALUES (7); COMMIT AND CHAIN\n"
        "sql INSERT INTO b VALUES (8); END -- done\n"
        "sql BEGIN; INSERT INTO a VALUES (9); COMMIT; nonsense\n"
        "sql BEGIN\nsql INSERT INTO a VALUES (9); COMMIT; nonsense\nsql END; nonsense\n"
        "sql ROLLBACK; BEGIN\nsql SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; COMMIT\n"
        "sql SET ROLE pg_monitor\nsql BEGIN; COMMIT; BEGIN\nsql COMMIT; RESET ROLE\n"
        "sql ;\n"
        "sql SELECT ';COMMIT;', $x$;COMMIT;$x$ /* ; COMMIT */\n"
        "sql TABLE a; TABLE b\n");
}

Test(clients, hidden_writes_are_commits_and_empty_polls_are_not)
{
    expect_commits("commit b, commit a, commit b, commit parted, commit a",
                   "sql UPDATE a SET v = 0; DELETE FROM b; SELECT FROM a FOR UPDATE SKIP LOCKED\n"
                   "extended UPDATE a SET v = 0 RETURNING v\n"
                   "sql BEGIN\nsql DELETE FROM a\nsql COMMIT\n"
                   "sql SELECT add_b()\n"
                   "sql WITH w AS (INSERT INTO a VALUES (1) RETURNING v) SELECT * FROM w\n"
                   "extended SELECT add_b()\n"
                   "sql INSERT INTO parted VALUES (1)\n"
                   "sql DO 'BEGIN DELETE FROM a; END'\n");
}

Test(clients, extended_and_named_statements_commit_at_sync_or_commit)
{
    expect_commits("commit a, commit b, commit b, commit a+b, commit b, commit a",
                   "extended INSERT INTO a VALUES (1) RETURNING v\n"
                   "prepare add INSERT INTO b VALUES (1)\nprepare end COMMIT\n"
                   "execute add\nexecute add\n"
                   "extended BEGIN\nexecute add\nextended DELETE FROM a\nexecute end\n"
                   "prepare  INSERT INTO b VALUES (2)\nexecute \n"
                   "execute missing\nextended nonsense\nextended \n"
                   "sql PREPARE own AS INSERT INTO a VALUES (2)\nexecute own\n"
                   "sql TABLE a; TABLE b\n");
}

Test(clients, a_pipeline_commits_at_each_sync_but_for_the_part_that_failed)
{
    expect_commits("commit a+b, commit b, commit a, commit b",
                   "pipeline\n"
                   "extended INSERT INTO a VALUES (1)\nextended INSERT INTO b VALUES (1)\nsync\n"
                   "extended INSERT INTO a VALUES (2)\nextended SELECT 1 / 0\n"
                   "extended INSERT INTO a VALUES (3)\nextended COMMIT\nsync\n"
                   "extended INSERT INTO a VALUES (4)\nextended nonsense\nsync\n"
                   "extended INSERT INTO b VALUES (5)\nsync\n"
                   "extended BEGIN\nextended INSERT INTO a VALUES (6)\nextended COMMIT\n"
                   "extended INSERT INTO b VALUES (7)\nsync\n"
                   "extended BEGIN\nextended INSERT INTO deferred VALUES (1), (1)\n"
                   "extended COMMIT\nextended INSERT INTO a VALUES (8)\nsync\n"
                   "drain\nsql TABLE a; TABLE b\n");
    expect_output("error 22012\nPGRES_PIPELINE_ABORTED\nerror 42601\nerror 23505");
}

Test(clients, copy_works_both_ways_in_both_protocols)
{
    expect_commits("commit b, commit a, commit a+b, commit b",
                   "data 7\nsql COPY b FROM STDIN\nextended COPY a FROM STDIN\n"
                   "sql COPY a FROM STDIN; COPY b FROM STDIN\n"
                   "sql COPY a TO STDOUT\nextended COPY b TO STDOUT\n"
                   "data seven\nsql COPY a FROM STDIN\nextended COPY a FROM STDIN\n"
                   "extended COPY missing FROM STDIN\n"
                   "sql COPY (DELETE FROM b RETURNING v) TO STDOUT\n");
    expect_output("COPY 1\ncopied: 7\nerror 22P02\nerror 22P02");
}

Test(clients, transaction_modes_and_savepoints_work)
{
    expect_commits("commit a, commit b",
                   "sql BEGIN\nsql SET TRANSACTION ISOLATION LEVEL SERIALIZABLE\n"
                   "sql INSERT INTO a VALUES (1)\nsql SAVEPOINT s\nsql INSERT INTO b VALUES (1)\n"
                   "sql SELECT 1 / 0\nsql ROLLBACK TO s\nsql COMMIT\n"
                   "extended BEGIN\nextended SET TRANSACTION ISOLATION LEVEL REPEATABLE READ\n"
                   "extended SAVEPOINT s\nextended nonsense\nextended ROLLBACK TO SAVEPOINT s\n"
                   "extended INSERT INTO b VALUES (2)\nextended COMMIT\n"
                   "sql BEGIN; INSERT INTO a VALUES (3); SELECT 1 / 0\nsql COMMIT\n"
                   "sql SAVEPOINT s\nsql LOCK a\nsql COMMIT\nsql TABLE a; TABLE b\n");
}

Test(clients, what_happens_at_commit_reaches_the_client)
{
    expect_commits("commit noisy, commit noisy",
                   "sql INSERT INTO deferred VALUES (1), (1)\n"
                   "extended INSERT INTO deferred VALUES (1), (1)\n"
                   "sql BEGIN; INSERT INTO deferred VALUES (1), (1); COMMIT; DELETE FROM a\n"
                   "sql INSERT INTO noisy VALUES (1)\nextended INSERT INTO noisy VALUES (1)\n");
    expect_output("error 23505\nerror 23505\nerror 23505\nnotice: committing");
}

Test(clients, statements_that_refuse_a_block_still_run)
{
    expect_commits("commit add_a, commit add_a, commit procedure, commit procedure",
                   "sql VACUUM a\nextended VACUUM a\n"
                   "sql CREATE INDEX CONCURRENTLY i ON a (v)\nextended DROP INDEX CONCURRENTLY i\n"
                   "sql DISCARD ALL\nsql CALL add_a()\nextended CALL add_a()\n"
                   "sql DO 'BEGIN INSERT INTO a VALUES (1); COMMIT; END'\n"
                   "sql DO 'BEGIN CALL add_a(); END'\nsql TABLE a\n");
    expect_no_output("error");
}

Test(clients, prepared_transactions_and_procedures_that_fail_late_commit)
{
    write_file("script",
               "sql BEGIN; INSERT INTO a VALUES (1); PREPARE TRANSACTION 'x'\n"
               "extended COMMIT PREPARED 'x'\nsql COMMIT PREPARED 'x'\nsql CALL missing()\n"
               "sql DO 'BEGIN INSERT INTO a VALUES (2); COMMIT; PERFORM 1 / 0; END'\n"
               "sql TABLE a\nexit 0\n");
    compare(
        "postgres: {schema: tables.sql, settings: {max_prepared_transactions: 1}, setup: " BOTH_WAYS
        " postgres'}\n",
        "xargs -d '\\n' puppet <script");
    expect_output("value: 1\nvalue: 2");
    expect_steps("commit", "commit a, commit procedure, commit procedure");
}

Test(clients, a_notification_is_a_delivery)
{
    expect_commits("commit a, deliver jobs, deliver jobs",
                   "sql LISTEN jobs\nsql INSERT INTO a VALUES (1); NOTIFY jobs, 'one'\nnotified\n"
                   "extended SELECT pg_notify('jobs', 'two')\nnotified\n");
    expect_output("notified: jobs one\nnotified: jobs two");
}

Test(clients, large_values_pass_whole)
{
    g_autofree char *text = g_strnfill(100000, 'x');
    g_autofree char *script =
        g_strdup_printf("sql INSERT INTO texts SELECT repeat('%s', 100) RETURNING v\n"
                        "extended SELECT v FROM texts\n",
                        text);
    expect_commits("commit texts", script);
    expect_output("10000000 bytes\n10000000 bytes");
}

Test(clients, psycopg2_works)
{
    compare(POSTGRES, "python3 \"$FIXTURES\"/psycopg2_client.py");
    expect_output("23505 0\n57014 0");
    expect_steps("commit", "commit a, commit b, commit a");
}

Test(clients, a_client_that_insists_on_tls_gets_it)
{
    compare(POSTGRES, "PGSSLMODE=verify-full puppet " INSERT "'exit 0'");
    expect_steps("commit", "commit a");
}

Test(clients, psql_works)
{
    compare(POSTGRES, "psql -X \"$DATABASE_URL\" <<'END'\n"
                      "INSERT INTO a VALUES (1) \\; INSERT INTO b VALUES (1);\n"
                      "\\d a\n"
                      "SELECT v FROM a \\gdesc\n"
                      "\\copy a from stdin\n2\n\\.\n"
                      "\\set FETCH_COUNT 1\nSELECT v FROM a;\n"
                      "END\n");
    expect_steps("commit", "commit a+b, commit a");
}

#define REDIS_STEPS "read write publish deliver ack"

Test(clients, redis_py_works)
{
    compare(REDIS, "python3 \"$FIXTURES\"/redis_client.py");
    expect_steps(
        REDIS_STEPS,
        "write set, read get, publish list, deliver list, deliver list, write xgroup, "
        "publish jobs, deliver jobs, deliver jobs, ack jobs, write incrby, write eval-6163, "
        "publish news, deliver news, write set, read get");
}

Test(clients, redis_cli_works_in_resp3)
{
    compare(REDIS, "case $REDIS_URL in unix:*) to=\"-s ${REDIS_URL#unix://}\" ;;\n"
                   "*) to=\"-u $REDIS_URL\" ;; esac\n"
                   "redis-cli -3 $to <<END\n"
                   "HSET h f v\nHGETALL h\nHGETALL none\nZADD z 1.5 m\nZSCORE z m\n"
                   "XADD jobs MAXLEN ~ 9 1-1 n 1\nXREAD STREAMS jobs 0\nXREAD STREAMS jobs 1-1\n"
                   "MULTI\nLPUSH list a\nDISCARD\nINCR h\n"
                   "EVAL \"redis.call('SET', 'k', 1); return redis.call('INCR', 'h')\" 0\n"
                   "END\n");
    expect_steps(REDIS_STEPS, "write hset, read hgetall, write zadd, read zscore, publish jobs, "
                              "deliver jobs, write eval-94bc");
}

Test(clients, raw_sockets_work_with_redis)
{
    compare(REDIS, "python3 \"$FIXTURES\"/socket_client.py");
    expect_no_output("Traceback");
    expect_steps("publish deliver", "publish jobs, deliver jobs, publish news, deliver news");
}
