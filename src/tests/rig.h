/* The rig gives a test a private, durable PostgreSQL and Redis, a migrated schema with the teachers
 * ada and ben and catalog revisions 1 and 2, and the real `practice` program to run on them.
 * Programs take their settings from the test's environment. Returned text lasts for the test. */
#pragma once

#include "base/clock.h"
#include "base/db.h"
#include "base/redis.h"
#include "tests/process.h"

#include <criterion/criterion.h>
#include <signal.h>

void rig_up(void);
void rig_down(void);

void postgres_start(void);
void postgres_crash(void);
void redis_start(void);
void redis_crash(void);

/* "api", "relay" or "consumer". The API is listening when this returns. */
GPid service_start(const char *name);

/* Runs `practice` to its end, insists on the exit status, and returns all that it printed. */
#define practice(status, ...) practice_run(status, WORDS(__VA_ARGS__))
const char *practice_run(int status, const char *const *arguments);

/* The result as text: "|" between columns and "," between rows. */
const char *sql(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* An integer answer, or the length of a list. */
long long redis(const char *format, ...);
/* Puts a message in the outbox, as a save would. */
void append(const char *student, const char *title);

#define expect_text(actual, expected)                                                              \
    do {                                                                                           \
        const char *text = actual;                                                                 \
        cr_assert(g_strcmp0(text, expected) == 0, "got \"%s\", not \"%s\"", text, expected);       \
    } while (0)

#define expect_part(actual, part)                                                                  \
    do {                                                                                           \
        const char *text = actual;                                                                 \
        cr_assert(strstr(text, part), "no \"%s\" in \"%s\"", part, text);                          \
    } while (0)

/* Waits for an observation. The deadline only detects a hang. */
#define await(condition)                                                                           \
    for (gint64 deadline_ms = clock_ms() + 120000; !(condition); g_usleep(5000))                   \
    cr_assert(clock_ms() < deadline_ms, "never true: %s", #condition)

#define await_sql(query, expected) await(g_str_equal(sql(query), expected))
