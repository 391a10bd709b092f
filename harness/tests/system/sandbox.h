/* Runs the built program in a folder of the test's own. Every run is also checked for what must
 * never happen: a sanitizer's report from any lane, or a process or folder left behind. */
#pragma once

#include "model/common.h"

#include <criterion/criterion.h>

/* The time-out only detects a hang. */
#define SANDBOX_SUITE(name)                                                                        \
    TestSuite(name, .init = sandbox_enter, .fini = sandbox_leave, .timeout = 300)

/* The start of most scenarios: two tables, a sink for the puppet, and short waits. */
#define BASE TABLES BRIEF
#define TABLES "postgres: {schema: tables.sql}\nsinks: {mailer: {dedupe: Key}}\n"
#define BRIEF "recover_within: 20s\nsettle_within: 2s\n"

/* One service, `s`, which is the puppet with these arguments. See fixtures/puppet.c. */
#define PUPPET(arguments) "services:\n" SERVICE("s", "puppet " arguments)
#define API(arguments) PUPPET("serve " arguments) "    http: true\n"
#define SERVICE(name, command)                                                                     \
    "  " name ":\n    env: {SINK: '${mailer.port}'}\n    run: |-\n      " command "\n"
#define INSERT "'sql INSERT INTO a VALUES (1)' "
#define ROWS_IN_A(count) "checks: {rows: {sql: SELECT count(*) FROM a, is: " #count "}}\n"

enum { PASS, FAILED, MISTAKE, INCONCLUSIVE, INTERRUPTED = 130, KILLED = -1 };

void sandbox_enter(void);
void sandbox_leave(void);

void write_file(const char *path, const char *text);
char *read_file(const char *path);
/* An example's build writes into its folder, so each test needs its own. */
void copy_example(const char *folder);

/* Such a kill, before any guard has started, leaves an empty folder for the next run to sweep. */
extern bool kills_come_early;

/* Runs a shell command in place of the shell, whose id is in runner.pid. Returns its status. */
int shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same for `crashwindow ARGUMENTS`, which must end with `status`. */
void crashwindow(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* These join their last arguments into the scenario s.yaml. RUN then uses one lane. */
#define WRITE_SCENARIO(...) write_scenario((const char *const[]){__VA_ARGS__, NULL})
#define REPLAY(status, schedule, ...)                                                              \
    (WRITE_SCENARIO(__VA_ARGS__), crashwindow(status, "replay s.yaml %s", schedule))
#define RUN(status, options, ...)                                                                  \
    (WRITE_SCENARIO(__VA_ARGS__), crashwindow(status, "run --jobs 1 %s s.yaml", options))
void write_scenario(const char *const *parts);

/* Of the last command, with each run of spaces made one. */
const char *output(void);
/* Each line of `lines` is part of the output, in this order. */
void expect_output(const char *lines);
void expect_no_output(const char *text);

/* A member of the first scenario in report.json, such as "violations.0.kind". */
const json_t *reported(const char *path);
const char *reported_text(const char *path);
json_int_t reported_number(const char *path);

/* All of the clean run's steps of these kinds, as "commit a+b, publish jobs". */
void expect_steps(const char *kinds, const char *steps);
