/* Each lesson, from its questions to its solution. */
#include "../desk.h"
#include "../sandbox.h"

SANDBOX_SUITE(lessons);

struct lesson_case {
    const char *file, *finding;
    const char *idle;         /* A body, or a statement, that does nothing. */
    const char *hint_goes_at; /* What the last hint's code replaces. */
};

static const struct lesson_case cases[] = {
    [1] = {"outbox.c", "phantom", "return true;", "bool outbox_append.*"},
    [2] = {"back_off.sql", "lost", "SELECT $1::json", "retry_at =.* END"},
    [3] = {"idempotency.c", "duplicate-effect", "return true;", BODY},
    [4] = {"idempotency.c", "duplicate-effect", "return true;", BODY},
    [5] = {"fingerprint.c", "receipt", "return g_strdup(\"\");", BODY},
    [6] = {"dispatch.c", "lost", "return db_commit(db, error);", BODY},
    [7] = {"inbox.c", "duplicate-effect", "return true;", BODY},
    [8] = {"claim.sql", "out-of-order", "SELECT $1::text, $2::int WHERE false", "(?=ORDER BY)"},
    [9] = {"inbox.c", "duplicate-effect", "return true;", "return db_begin.*;"},
};

/* `watch` itself refuses to explain a run that went otherwise than the lesson says. */
static void answer_all(void)
{
    unsigned number = 1;
    do {
        crashwindow(PASS, "learn predict %u", number++);
        g_autofree char *command = from_output("^ crashwindow (learn .*) #");
        crashwindow(PASS, "%s", command);
    } while (!strstr(output(), "learn task"));
}

/* The code in the last hint builds, and works. */
static void try_last_hint(const struct lesson_case *lesson)
{
    crashwindow(PASS, "learn hint");
    g_autofree char *last = from_output("^Hint 1 of (\\d+)");
    crashwindow(PASS, "learn hint %s", last);
    g_autofree char *code = from_output("((?:^ .*\n)+)\nNext");
    edit(lesson->file, lesson->hint_goes_at, code);
    if (strstr(output(), "#include")) {
        g_autofree char *include = from_output("(#include \".*\")");
        edit(lesson->file, "^[^\n]*", include);
    }
    crashwindow(PASS, "learn replay 1 clean");
}

static void take_lesson(unsigned number)
{
    const struct lesson_case *lesson = &cases[number];
    crashwindow(PASS, "learn start %u .", number);
    g_autofree char *starter = read_file(lesson->file);
    answer_all();

    g_autofree char *finding = g_strdup_printf("finding `%s`", lesson->finding);
    crashwindow(PASS, "learn task");
    expect_output(finding);
    crashwindow(FAILED, "learn check");
    expect_output(finding);
    try_last_hint(lesson);

    write_file(lesson->file, starter);
    edit(lesson->file, g_str_has_suffix(lesson->file, ".c") ? BODY : ".*", lesson->idle);
    crashwindow(FAILED, "learn check");

    crashwindow(PASS, "learn solution");
    g_autofree char *solution = from_output("solves it in (.*):$");
    cr_assert_eq(shell("cp '%s' .", solution), 0);
    crashwindow(PASS, "learn check");
    expect_no_output("warning");
}

#define LESSON(number)                                                                             \
    Test(lessons, number_##number##_fails_as_told_or_when_idle_and_passes_when_solved)             \
    {                                                                                              \
        take_lesson(number);                                                                       \
    }
LESSON(1);
LESSON(2);
LESSON(3);
LESSON(4);
LESSON(5);
LESSON(6);
LESSON(7);
LESSON(8);
LESSON(9);

Test(lessons, a_higher_limit_on_attempts_is_no_fix)
{
    crashwindow(PASS, "learn start 2 .");
    edit("back_off.sql", "2 \\^ attempts", "60");
    edit("back_off.sql", ">= 5", ">= 1000");
    crashwindow(FAILED, "learn replay 2 clean");
    expect_output("kind: lost");
}

Test(lessons, a_longer_lease_is_no_fix)
{
    crashwindow(PASS, "learn start 9 .");
    edit("inbox.c", "20 seconds", "2 hours");
    crashwindow(FAILED, "learn replay 1 kill@consumer:after-commit:inbox:1");
    expect_output("kind: stuck");
}

#define PYTHON_RELAY "python3 relay.py"

Test(lessons, another_language_is_held_to_the_same_contract)
{
    crashwindow(PASS, "learn start 6 .");
    crashwindow(PASS, "learn contract");
    expect_output("$WEBHOOK_URL\nat least once\ncheck --run");
    cr_assert_eq(shell("cp \"$FIXTURES\"/lesson_relay.py relay.py"), 0);
    crashwindow(PASS, "learn check --run '" PYTHON_RELAY "'");
    expect_output("Lesson 6 passed");

    crashwindow(FAILED, "learn check --run 'DB_PASSWORD=swordfish9 " PYTHON_RELAY " mark-first'");
    expect_output("finding `lost`\nin full: \n--run '\n" PYTHON_RELAY " mark-first'");
    cr_expect_eq(shell("grep -r swordfish9 crashwindow-out"), 1, "%s", output());
}
