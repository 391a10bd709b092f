/* The examples on real libraries. Each is built in a copy, where its other cases are derived. */
#include "../system/sandbox.h"

TestSuite(examples, .init = sandbox_enter, .fini = sandbox_leave, .timeout = 1800);

static void copy_example(const char *folder)
{
    /* Runtimes keep caches there, which the sandbox would take for crashwindow's litter. */
    g_setenv("NODE_DISABLE_COMPILE_CACHE", "1", true);
    cr_assert_eq(shell("sh -c 'tar -cC \"$SCENARIOS\"/examples/%s --exclude node_modules "
                       "--exclude .venv --exclude target --exclude bin . | tar -x'",
                       folder),
                 0, "%s", output());
}

/* Writes s.yaml, which promises more than the example, and does not build again. */
static void promise_effectively_once(const char *sink)
{
    g_autofree char *original = read_file("scenario.yaml");
    g_autoptr(GString) text = g_string_new(original);
    cr_assert_eq(g_string_replace(text, "\nbuild:", "\nx-build:", 0), 1);
    cr_assert_eq(g_string_replace(text, "promise: at-least-once", "promise: effectively-once", 0),
                 1);
    cr_assert_eq(g_string_replace(text, "mailer: {}", sink, 0), 1);
    write_file("s.yaml", text->str);
}

static void replay_repeated_call(int status, const char *file, const char *sender)
{
    crashwindow(status, "replay %s kill@%s:after-call:mailer:1", file, sender);
    expect_output("POST /send\nKILLED\nPOST /send");
}

static void replay_on_other_postgres(const char *sender)
{
    const char *programs = g_getenv("OTHER_POSTGRES_BIN");
    if (!programs)
        return;
    g_autofree char *initdb = g_build_filename(programs, "initdb", NULL);
    cr_assert(g_file_test(initdb, G_FILE_TEST_IS_EXECUTABLE), "there is no %s", initdb);
    g_autofree char *path = g_strjoin(":", programs, g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
    replay_repeated_call(PASS, "s.yaml", sender);
}

static void expect_once_only_with_dedupe(const char *sender)
{
    promise_effectively_once("mailer: {}");
    replay_repeated_call(FAILED, "s.yaml", sender);
    expect_output("o1 took effect twice");

    promise_effectively_once("mailer: {dedupe: Idempotency-Key}");
    replay_repeated_call(PASS, "s.yaml", sender);
    replay_on_other_postgres(sender);
}

static void try_every_kill(const char *folder, const char *sender, const char *steps)
{
    copy_example(folder);
    crashwindow(PASS, "run --faults kill scenario.yaml");
    expect_steps("commit call", steps);
    expect_once_only_with_dedupe(sender);
}

/* For those whose trials take many seconds each. */
static void try_one_kill(const char *folder, const char *sender)
{
    copy_example(folder);
    replay_repeated_call(PASS, "scenario.yaml", sender);
    expect_once_only_with_dedupe(sender);
}

Test(examples, pg_boss)
{
    try_every_kill("pg-boss", "worker", "commit job+orders, commit job, call mailer, commit job");
}

Test(examples, postgres_js)
{
    try_every_kill("postgres-js", "relay", "commit orders+outbox, call mailer, commit outbox");
}

#define JOBS "procrastinate_events+procrastinate_jobs"

Test(examples, procrastinate)
{
    try_every_kill("procrastinate", "worker",
                   "commit procrastinate_workers, commit orders+" JOBS ", commit " JOBS
                   ", call mailer, commit " JOBS);

    /* The library's own fault, which docs/examples.md describes. */
    crashwindow(FAILED, "replay s.yaml cut@worker:before-commit:" JOBS ":2");
    expect_output("is still pending after 6h");
}

Test(examples, sqlalchemy)
{
    try_every_kill("sqlalchemy", "relay", "commit orders+outbox, call mailer, commit outbox");
}

Test(examples, river)
{
    try_one_kill("river", "worker");
}

Test(examples, debezium)
{
    try_one_kill("debezium", "relay");
}
