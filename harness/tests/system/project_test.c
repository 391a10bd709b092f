/* What a real project needs round its services: a build, env files, and its own databases. */
#include "sandbox.h"

#include "wire/socket.h"

SANDBOX_SUITE(project);

static void expect_file(const char *path, const char *expected)
{
    g_autofree char *text = read_file(path);
    cr_expect_str_eq(text, expected);
}

Test(project, a_build_runs_once_in_its_folder_without_the_servers_variables)
{
    g_setenv("DATABASE_URL", "real", true);
    g_setenv("PGHOST", "real", true);
    g_setenv("HTTP_PROXY", "kept", true);
    WRITE_SCENARIO("build: echo \"[$DATABASE_URL$PGHOST]$HTTP_PROXY\" >>built\n", BASE,
                   PUPPET(INSERT), "workload: [run: test -f built]\n");
    cr_assert_eq(shell("sh -c 'mkdir app && cp tables.sql s.yaml app && cp s.yaml app/t.yaml'"), 0);
    crashwindow(PASS, "run --jobs 2 --faults stall,cut app");
    expect_file("app/built", "[]kept\n");
    crashwindow(PASS, "windows app/s.yaml");
    crashwindow(PASS, "replay app/s.yaml clean");
    expect_file("app/built", "[]kept\n[]kept\n[]kept\n");
}

Test(project, a_failed_build_is_a_mistake_with_its_output)
{
    RUN(MISTAKE, "", "build: echo oops >&2; exit 7\n", BASE, PUPPET(INSERT));
    expect_output("s.yaml:1: running `build`: it exited with status 7\n| oops");
}

Test(project, an_interrupted_build_leaves_no_process)
{
    RUN(INTERRUPTED, "", "build: setsid -f puppet; kill -INT $(cat runner.pid); puppet\n", BASE,
        PUPPET(INSERT));
    cr_expect_str_eq(reported_text("verdict"), "inconclusive");
}

Test(project, the_services_files_outlast_a_restart_but_not_a_trial)
{
    write_file("count.sh",
               "echo >>$CRASHWINDOW_FILES/starts; wc -l <$CRASHWINDOW_FILES/starts >seen");
    REPLAY(PASS, "kill@s:after-commit:a:1", BASE,
           "services:\n  s:\n    run: sh count.sh; puppet " INSERT "\n");
    expect_file("seen", "2\n");
    crashwindow(PASS, "replay s.yaml clean");
    expect_output("seen changed during the clean run, and is not reset");
}

Test(project, env_beats_the_harness_which_beats_the_files)
{
    write_file("all.env", "A=all\nB=all\nC=all\nPORT=file\nPGUSER=file\nPGSERVICE=file\n"
                          "DATABASE_URL=file\nREDIS_URL=file\nPGDATABASE=file\n");
    write_file("own.env", "B=own\nC=own\n");
    write_file("show.sh", "echo $A $B $C $PGUSER $PGDATABASE ${PGSERVICE-none} ${REDIS_URL-none} "
                          "${DATABASE_URL%%:*} $(echo $PORT | tr -d 0-9) >$1");
    REPLAY(PASS, "clean", BASE, "env_file: all.env\n", "workload: [run: sh show.sh command]\n",
           "services:\n  s:\n    run: sh show.sh service; PGDATABASE=postgres puppet " INSERT "\n",
           "    env_file: own.env\n    env: {C: env, PGDATABASE: env}\n");
    expect_file("service", "all own env postgres env none none postgresql\n");
    expect_file("command", "all all all postgres postgres none none postgresql\n");
}

Test(project, a_files_server_urls_lead_to_the_lane_under_any_name)
{
    write_file(".env", "A=postgresql+asyncpg://me:pw@db.invalid/real\n"
                       "B=jdbc:postgresql://db.invalid/real\nC=rediss://cache.invalid\n");
    REPLAY(PASS, "clean", BASE, "env_file: .env\n", PUPPET(INSERT),
           "workload:\n  - run: echo $A $B \"[$C]\" | sed s/$PGPORT/N/g >urls\n");
    expect_file("urls", "postgresql+asyncpg://postgres:postgres@127.0.0.1:N/postgres "
                        "jdbc:postgresql://127.0.0.1:N/postgres []\n");
}

Test(project, a_version_is_chosen_among_those_installed)
{
    crashwindow(PASS, "doctor");
    const char *version = strstr(output(), "PostgreSQL: version ") + strlen("PostgreSQL: version ");
    g_autofree char *section = g_strdup_printf("postgres: {version: %.2s}\n", version);
    g_autofree char *found =
        g_strdup_printf("PostgreSQL 99 is not installed; found %.2s in /", version);
    REPLAY(PASS, "clean", section, BRIEF, "services: {s: {run: \"puppet 'sql SELECT'\"}}\n");
    REPLAY(MISTAKE, "clean", "postgres: {version: 99}\nservices: {s: {run: puppet}}\n");
    expect_output(found);
}

#define SHOP "postgres: {database: My-shop, schema: tables.sql}\nsinks: {mailer: {}}\n" BRIEF
#define NOTE_SERVER                                                                                \
    "  - run: psql -Atc \"SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)\" >>pids\n"

/* How many trials there were for each start of the server. */
static unsigned trials_per_server(void)
{
    g_autofree char *text = read_file("pids");
    g_auto(GStrv) pids = g_strsplit(g_strchomp(text), "\n", -1);
    g_autoptr(GHashTable) servers = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **pid = pids; *pid; pid++)
        g_hash_table_add(servers, *pid);
    cr_assert_gt(g_strv_length(pids), 2);
    return g_strv_length(pids) / g_hash_table_size(servers);
}

Test(project, a_named_database_is_used_by_all_and_resets_warm)
{
    RUN(PASS, "--faults cut", SHOP, PUPPET("'sql INSERT INTO b VALUES (1)'"), "workload:\n",
        "  - sql: INSERT INTO a VALUES (1)\n",
        "  - run: psql \"$DATABASE_URL\" -c 'INSERT INTO a VALUES (2)'\n", NOTE_SERVER,
        "checks: {rows: {sql: SELECT current_database() || count(*) FROM a, is: My-shop2}}\n");
    cr_expect_gt(trials_per_server(), 1);
}

/* A sequence is the hard case: no counter of written rows shows it. */
Test(project, another_database_is_put_back_too)
{
    write_file("tables.sql", "CREATE TABLE a (v int); CREATE DATABASE audit;\n\\connect audit\n"
                             "CREATE SEQUENCE n; SELECT nextval('n');");
    RUN(PASS, "--faults cut", SHOP, PUPPET(INSERT), "workload:\n",
        "  - run: test $(psql audit -Atc \"SELECT nextval('n')\") = 2\n", NOTE_SERVER);
    cr_expect_eq(trials_per_server(), 1);
}

/* The idle run has inserted that key before, on a backend that is kept as a spare. */
Test(project, a_kept_connection_does_not_hide_a_write_to_another_database)
{
    write_file("tables.sql",
               "CREATE DATABASE audit;\n\\connect audit\nCREATE TABLE a (v int UNIQUE);");
    RUN(PASS, "--faults cut", SHOP, "services:\n  s:\n    run: puppet " INSERT "\n",
        "    env: {DATABASE_URL: 'postgresql://postgres@127.0.0.1:${postgres.port}/audit',\n",
        "          PGDATABASE: audit}\n");
    expect_steps("commit", "commit a");
}

Test(project, the_schemas_roles_and_extensions_are_there_in_each_trial)
{
    write_file(
        "tables.sql",
        "CREATE EXTENSION pgcrypto; CREATE ROLE app LOGIN PASSWORD 'secret';\n"
        "CREATE TABLE a (v int, who text DEFAULT user, hash bytea DEFAULT digest('', 'md5'));"
        "GRANT INSERT ON a TO app;");
    RUN(PASS, "--faults stall,outage", SHOP, "services:\n  s:\n    run: puppet serve " INSERT "\n",
        "    http: true\n    env:\n      PGUSER: app\n",
        "      DATABASE_URL: postgresql://app:secret@127.0.0.1:${postgres.port}/My-shop\n",
        "workload: [request: {to: s, path: /, retry: false}]\n",
        "checks: {who: {sql: SELECT DISTINCT who || length(hash) FROM a, is: app16}}\n");
    expect_steps("commit", "commit a");
}

Test(project, going_round_the_proxy_at_the_start_stops_the_workload)
{
    int port = 0;
    cr_assert_geq(socket_listen_tcp(&port), 0);
    g_autofree char *service = g_strdup_printf(
        "services: {s: {run: \"puppet 'post hi' serve\", http: true, env: {SINK: %d}}}\n", port);
    g_autofree char *reason = g_strdup_printf("s went round the proxy, to 127.0.0.1:%d", port);
    RUN(INCONCLUSIVE, "", BASE, service, "workload: [run: touch ran]\n");
    expect_output(reason);
    cr_expect_not(g_file_test("ran", G_FILE_TEST_EXISTS));
}
