/* `init`, `doctor` and `schema`. `init` fails unless what it wrote loads. */
#include "sandbox.h"

#include <unistd.h>

SANDBOX_SUITE(init);

#define PROJECT "my [app]"

/* `files` is paths and contents in turn. The draft is then the output. */
static void expect_draft(const char *const *files, const char *lines)
{
    cr_assert_eq(shell("sh -c \"rm -rf '" PROJECT "' && mkdir '" PROJECT "'\""), 0);
    for (; *files; files += 2) {
        g_autofree char *path = g_build_filename(PROJECT, files[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        cr_assert_eq(g_mkdir_with_parents(folder, 0755), 0);
        write_file(path, files[1]);
    }
    crashwindow(PASS, "init '" PROJECT "'");
    cr_assert_eq(shell("grep -v '^ *#' '" PROJECT "/crashwindow.yaml'"), 0);
    expect_output(lines);
}

#define EXPECT_DRAFT(lines, ...) expect_draft((const char *const[]){__VA_ARGS__, NULL}, lines)

Test(init, an_empty_folder_gets_a_scenario_that_cannot_pass)
{
    crashwindow(PASS, "init");
    expect_output("crashwindow schema >");
    crashwindow(MISTAKE, "run --jobs 1 crashwindow.yaml");
    expect_output("start-your-service");
    cr_expect(g_str_has_prefix(reported_text("name"), "system-test-"), "named after its folder");
}

Test(init, it_replaces_no_file_and_makes_no_folder)
{
    write_file("crashwindow.yaml", "mine");
    crashwindow(MISTAKE, "init");
    expect_output("crashwindow.yaml exists already");
    g_autofree char *text = read_file("crashwindow.yaml");
    cr_expect_str_eq(text, "mine");
    crashwindow(MISTAKE, "init absent");
    expect_output("cannot write absent/crashwindow.yaml: No such file");
}

Test(init, each_language_gets_its_build_services_and_migrations)
{
    EXPECT_DRAFT("npm ci && npm run build\nprisma migrate deploy\nredis: {}\nrun: npm start\n"
                 "http: true\nrun: npm run worker\npgboss.job",
                 "package.json",
                 "{\"scripts\": {\"build\": \"a\", \"start\": \"b\", \"worker\": \"c\"},"
                 "\"dependencies\": {\"pg-boss\": \"10\", \"ioredis\": \"5\"}}",
                 "package-lock.json", "", "prisma/migrations/1/migration.sql", "");
    EXPECT_DRAFT("-r requirements.txt\nmanage.py migrate\nrunserver\nprocrastinate worker\n"
                 "procrastinate_jobs",
                 "requirements.txt", "Django\nprocrastinate[django]==3\n", "manage.py", "");
    expect_no_output("redis");
    EXPECT_DRAFT("pip install .\nalembic upgrade head\nuvicorn main:app", "pyproject.toml", "",
                 "alembic.ini", "", "main.py", "app = FastAPI()");
    EXPECT_DRAFT(
        "./cmd/...\nschema: migrations/1_a.up.sql\nrun: bin/api\nrun: bin/mailer\nriver_job",
        "go.mod", "require github.com/riverqueue/river v0.1.0", "cmd/api/main.go", "",
        "cmd/mailer/main.go", "", "migrations/1_a.up.sql", "", "migrations/1_a.down.sql", "");
    EXPECT_DRAFT("mvn -q\n- sql/V2__b.sql\n- sql/V10__a.sql\n--server.port=$PORT", "pom.xml",
                 "spring-boot-starter", "sql/V10__a.sql", "", "sql/V2__b.sql", "");
    EXPECT_DRAFT("graphile-worker --schema-only\nworkload\ngraphile_worker.jobs", "package.json",
                 "{\"dependencies\": {\"graphile-worker\": \"1\"}}");
}

Test(init, a_script_and_its_file_are_one_service_and_a_schedule_gets_its_scheduler)
{
    EXPECT_DRAFT("knex migrate:latest\nrun: npm run worker\nabandoned_at", "package.json",
                 "{\"scripts\": {\"worker\": \"node src/relay.js\"},"
                 "\"dependencies\": {\"pg-transactional-outbox\": \"0\"}}",
                 "knexfile.js", "", "src/relay.js", "");
    expect_no_output("relay");
    EXPECT_DRAFT("jobs:app beat --schedule", "requirements.txt", "celery", "jobs.py",
                 "app = Celery()\napp.conf.beat_schedule = {}");
    EXPECT_DRAFT("jobs:app worker", "requirements.txt", "celery", "jobs.py", "app = Celery()");
    expect_no_output("beat");
    EXPECT_DRAFT("-m dramatiq jobs", "requirements.txt", "dramatiq[redis]", "jobs.py",
                 "@dramatiq.actor\ndef mail(): pass");
    EXPECT_DRAFT(
        "pgqueuer install\npgqueuer run worker:main\nFROM pgqueuer", "requirements.txt", "pgqueuer",
        "worker.py",
        "async def other():\n  pass\nasync def main():\n  db = 1\n\n  return PgQueuer(db)");
}

Test(init, an_outbox_table_gives_the_pending_query)
{
    EXPECT_DRAFT("schema: migrations\npending: SELECT id FROM app.outbox WHERE sent_at IS NULL",
                 "migrations/01.sql", "-- CREATE TABLE old_outbox (id int);", "migrations/02.sql",
                 "create table if not exists app.outbox (\n id int, -- a; b\n sent_at date);");
    EXPECT_DRAFT("SELECT * FROM \"Outbox\" WHERE \"isPublished\" IS NOT TRUE", "schema.sql",
                 "CREATE TABLE \"Outbox\" (n int, \"isPublished\" BOOLEAN);");
    EXPECT_DRAFT("SELECT id FROM outbox_events WHERE status = 'NEW'", "schema.sql",
                 "CREATE TABLE outbox_events (id int, status text NOT NULL DEFAULT 'NEW');");
}

Test(init, an_http_url_in_the_env_file_becomes_a_sink)
{
    EXPECT_DRAFT("env_file: .env\nredis: {}\nsinks:\napi-2: {}\nAPI_URL: \"${api-2.url}/v1\"",
                 ".env", "API_URL=https://me:secret@pay.invalid/v1\nCACHE=redis://cache.invalid\n");
    expect_no_output("secret");
    EXPECT_DRAFT("services:", ".env", "not an assignment");
    expect_no_output("env_file");
}

Test(init, the_code_shows_roles_classes_and_applications)
{
    EXPECT_DRAFT("schema: schema.sql\nmigrate: bin/service migrate\nrun: bin/service serve\n"
                 "http: true\nrun: bin/service relay",
                 "go.mod", "", "schema.sql", "", "main.go",
                 "switch os.Args[1] { case \"serve\": case \"relay\": case \"migrate\": }");
    EXPECT_DRAFT("migrate: bin/service migrate", "go.mod", "", "schema.sql", "", "main.go",
                 "//go:embed schema.sql\nswitch os.Args[1] { case \"api\": case \"migrate\": }");
    expect_no_output("schema:");
    EXPECT_DRAFT("copy-dependencies\nwal_level: logical\nshop:\n' a.b.Shop\nhttp: true", "pom.xml",
                 "<artifactId>debezium-api</artifactId>", "schema.sql",
                 "CREATE TABLE outbox (id int);", "src/main/java/a/b/Shop.java",
                 "static void main(x) { getenv(\"PORT\"); }");
    expect_no_output("pending");
    EXPECT_DRAFT("relay:\n' Relay", "pom.xml", "", "src/main/java/Relay.java", "void main() {}");
    EXPECT_DRAFT("--app shop run\n-A shop.jobs:queue worker", "requirements.txt", "celery",
                 "shop/__init__.py", "return Flask(__name__)", "shop/jobs.py",
                 "queue = celery.Celery()", "tests/app.py", "app = FastAPI()");
}

Test(init, the_variables_that_the_code_reads_are_pointed_at_servers_and_sinks)
{
    EXPECT_DRAFT("sinks:\npay: {}\nDB_HOST: \"${postgres.host}\"\nPAY_URL: \"${pay.url}\"\n"
                 "REDIS_ADDR: \"${redis.host}:${redis.port}\"\npath: /TODO",
                 "package.json", "\"ioredis\"", ".env", "DB_HOST=db.invalid", "api.js",
                 "process.env.PAY_URL, process.env['REDIS_ADDR'], process.env.DATABASE_URL\n"
                 "app.post('/orders')",
                 "node_modules/x/index.js", "process.env.OTHER_URL");
    expect_no_output("OTHER");
    expect_no_output("DATABASE_URL");
}

Test(init, the_migration_gets_the_same_variables_as_the_services)
{
    write_file(".env", "DB_PORT=1\nPAY_URL=http://pay.invalid/a;b$c\n");
    write_file("Procfile", "release: true && echo $DB_PORT $PAY_URL >seen; [ $DB_PORT = $PGPORT ]\n"
                           "worker: puppet 'sql SELECT'\n");
    crashwindow(PASS, "init");
    crashwindow(MISTAKE, "replay crashwindow.yaml clean");
    expect_output("the workload is still to be written");
    g_autofree char *seen = read_file("seen");
    cr_expect(strstr(seen, " http://127.0.0.1:") && g_str_has_suffix(seen, "/a;b$c\n"), "%s", seen);
}

Test(init, the_guessed_check_fails_unless_a_call_has_the_rows_id)
{
    write_file("schema.sql", "CREATE TABLE orders (id text);");
    write_file("routes.js", "app.post('/orders'); process.env.MAIL_URL");
    const char *const bodies[] = {"{\"a\": [{\"b\": \"o1\"}]}", "{\"a\": \"o11\"}"};
    for (int verdict = PASS; verdict <= FAILED; verdict++) {
        g_autofree char *procfile =
            g_strdup_printf("web: SINK=$(echo $MAIL_URL | cut -d: -f3) puppet serve "
                            "\"sql INSERT INTO orders VALUES ('o1')\" 'post %s'\n",
                            bodies[verdict]);
        write_file("Procfile", procfile);
        unlink("crashwindow.yaml");
        crashwindow(PASS, "init");
        crashwindow(verdict, "replay crashwindow.yaml clean");
    }
    expect_output("o1 was lost");
}

Test(init, a_procfiles_commands_run_as_they_were_written)
{
    write_file("Procfile", "release: printf '\\%s' >released # a: b\r\n"
                           "redis: redis-server\r\n"
                           "clock: echo \"é: {x}\" '#\ty' >said; puppet 'sql SELECT'\r\n"
                           "null: true\r\n");
    crashwindow(PASS, "init");
    crashwindow(MISTAKE, "replay crashwindow.yaml clean");
    expect_output("the workload is still to be written");
    g_autofree char *said = read_file("said");
    cr_expect_str_eq(said, "é: {x} #\ty\n");
    cr_expect(g_file_test("released", G_FILE_TEST_EXISTS));
}

Test(init, doctor_finds_what_the_tests_run_on)
{
    crashwindow(PASS, "doctor");
    expect_output("ok kernel\nok temporary folder\nok PostgreSQL: version\nok Redis: version");
}

Test(init, doctor_needs_redis_only_for_a_scenario_that_does)
{
    write_file("redis-server", "#!/bin/sh\necho Redis server v=6.2.1\n");
    cr_assert_eq(shell("chmod +x redis-server"), 0);
    WRITE_SCENARIO("redis: {}\nservices: {s: {run: puppet}}");
    cr_expect_eq(shell("env PATH=\"$PWD:$PATH\" crashwindow doctor"), PASS);
    expect_output("optional Redis");
    cr_expect_eq(shell("env PATH=\"$PWD:$PATH\" crashwindow doctor s.yaml"), MISTAKE);
    expect_output("PROBLEM Redis\nis version 6");
}

Test(init, a_version_is_found_anywhere_on_the_path)
{
    write_file("initdb", "#!/bin/sh\necho 'initdb (PostgreSQL) 98.1'\n");
    cr_assert_eq(shell("sh -c 'chmod 755 initdb; cp initdb postgres; cp initdb psql'"), 0);
    WRITE_SCENARIO("postgres: {version: 98}\nservices: {s: {run: puppet}}");
    cr_expect_eq(shell("env PATH=\"$PATH:$PWD\" crashwindow doctor s.yaml"), PASS);
    expect_output("ok PostgreSQL: version 98");
}

Test(init, doctor_reports_every_problem_at_once)
{
    WRITE_SCENARIO("build: A=1 true\npostgres: {version: 99, migrate: no-such-tool up}\n",
                   "services: {a: {run: bin/a}, b: {run: cd x && ./b}, c: {run: $PROGRAM}}\n");
    crashwindow(MISTAKE, "doctor s.yaml");
    expect_output("PROBLEM PostgreSQL\napt install postgresql-99\nok build: true\n"
                  "PROBLEM migrate: no-such-tool is not on PATH\nunbuilt a: bin/a\n2 problems");
    WRITE_SCENARIO("servces: {}");
    cr_expect_eq(shell("env TMPDIR=\"$PWD/absent\" crashwindow doctor s.yaml"), MISTAKE);
    expect_output("PROBLEM temporary folder\nTMPDIR\nPROBLEM scenario: s.yaml:1:");
}

Test(init, doctor_knows_that_roots_private_folder_keeps_the_servers_out)
{
    cr_assert_eq(g_mkdir_with_parents("mine", 0700), 0);
    bool root = geteuid() == 0;
    cr_expect_eq(shell("env TMPDIR=\"$PWD/mine\" crashwindow doctor"), root ? MISTAKE : PASS);
    expect_output(root ? "who cannot reach" : "ok temporary folder");
}

Test(init, schema_prints_the_file_in_the_docs)
{
    crashwindow(PASS, "schema");
    g_autofree char *printed = read_file("output.txt");
    g_autofree char *file = read_file(SOURCE_DIR "/docs/scenario.schema.json");
    cr_expect_str_eq(printed, file);
}

Test(init, a_rabbitmq_client_gets_its_broker)
{
    EXPECT_DRAFT("rabbitmq: {}\nRABBITMQ_HOST\n${rabbitmq.host}", "requirements.txt",
                 "pika==1.3.2\n", "app.py", "host = os.environ['RABBITMQ_HOST']\n");
}

/* Plain tests run with and without it. */
Test(init, doctor_finds_rabbitmq_or_says_how_to_install_it)
{
    crashwindow(PASS, "doctor");
    expect_output(
        access("/usr/lib/rabbitmq/bin/rabbitmq-server", X_OK) == 0
            ? "ok RabbitMQ: /"
            : "optional RabbitMQ: rabbitmq-server is not installed. On Debian: apt install");
}
