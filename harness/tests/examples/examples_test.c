/* The examples on real libraries. Each is built in a copy, where its other cases are derived. */
#include "../system/sandbox.h"

TestSuite(examples, .init = sandbox_enter, .fini = sandbox_leave, .timeout = 1800);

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
    expect_output("call mailer\nKILLED\ncall mailer");
}

/* A check proves which server ran. */
static void replay_on_other_postgres(const char *sender)
{
    const char *programs = g_getenv("OTHER_POSTGRES_BIN");
    if (!programs)
        return;
    cr_assert_eq(shell("'%s/initdb' --version", programs), 0, "%s", output());
    long major = strtol(strpbrk(output(), "0123456789"), NULL, 10);
    g_autofree char *check = g_strdup_printf(
        "\nchecks:\n  server: {sql: SELECT current_setting('server_version_num')::int / 10000, "
        "is: %ld}\n",
        major);
    g_autofree char *original = read_file("s.yaml");
    g_autoptr(GString) text = g_string_new(original);
    cr_assert_eq(g_string_replace(text, "\nchecks:\n", check, 0), 1);
    write_file("other.yaml", text->str);

    g_autofree char *usual = g_strdup(g_getenv("PATH"));
    g_autofree char *path = g_strjoin(":", programs, usual, NULL);
    g_setenv("PATH", path, true);
    replay_repeated_call(PASS, "other.yaml", sender);
    g_setenv("PATH", usual, true);
}

/* Leaves s.yaml with a sink that drops repeats. */
static void try_a_kill_after_the_call(const char *folder, const char *sender)
{
    copy_example(folder);
    cr_expect_eq(shell("awk 'END {exit NR > 35}' scenario.yaml"), 0, "it has over 35 lines");

    /* This comes first, so that the guessed build starts from nothing. */
    crashwindow(PASS, "init");
    replay_repeated_call(PASS, "crashwindow.yaml", sender);
    replay_repeated_call(PASS, "scenario.yaml", sender);

    promise_effectively_once("mailer: {}");
    replay_repeated_call(FAILED, "s.yaml", sender);
    expect_output("o1 took effect twice");

    promise_effectively_once("mailer: {dedupe: Idempotency-Key}");
    replay_on_other_postgres(sender);
}

/* The sink answers alike whether or not it drops repeats, so this proves at-least-once too. */
static void try_every_kill(const char *folder, const char *sender, const char *steps)
{
    try_a_kill_after_the_call(folder, sender);
    crashwindow(PASS, "run --faults kill s.yaml");
    expect_steps("commit call", steps);
    expect_no_output("real time");
}

/* Each process registers as it starts, and the daily maintenance comes after a minute. */
Test(examples, pg_boss)
{
    try_every_kill("pg-boss", "worker",
                   "commit instance, commit instance, commit instance, commit instance, "
                   "commit job+orders, commit job, call mailer, commit job, "
                   "commit queue, commit queue, commit queue, commit version");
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
    try_every_kill("river", "worker",
                   "commit orders+river_job, commit river_job, call mailer, commit river_job");
}

/* Every trial starts two JVMs. The last has the driver use TLS, as it does unless told not to. */
Test(examples, debezium)
{
    try_a_kill_after_the_call("debezium", "relay");
    cr_assert_eq(shell("sed -i 's/env: {/&PGSSLMODE: require, /' s.yaml"), 0);
    replay_repeated_call(PASS, "s.yaml", "relay");
}
