/* `crashwindow learn`: the way through a lesson, and what protects the learner and the grade. */
#include "desk.h"
#include "sandbox.h"

SANDBOX_SUITE(learn);

/* Types the first `cd` and the first command that the last output offered. */
static void follow(int status, char **folder)
{
    if (strstr(output(), "\n cd ")) {
        g_free(*folder);
        *folder = from_output("^ cd (.*)$");
    }
    g_autofree char *command = from_output("^Next.*\n(?: cd .*\n)? (crashwindow learn .*) #");
    cr_assert_eq(shell("env -C %s %s", *folder, command), status, "%s\n%s", command, output());
}

/* All that this learner brings is how to call a function in SQL. */
Test(learn, the_terminal_alone_leads_through_the_first_lesson)
{
    g_autofree char *folder = g_strdup(".");
    crashwindow(PASS, "learn");
    expect_output("1 dual-write\n9 zombie");
    follow(PASS, &folder);
    expect_output("Lesson 1.\nThat is a dual write");
    for (const char *const *lie = (const char *[]){"`lost`", "`phantom`", NULL}; *lie; lie++) {
        follow(PASS, &folder);
        expect_output("What does Sam get?");
        follow(PASS, &folder);
        g_autofree char *seen = g_strconcat("KILLED\nfinding ", *lie, "\nNot so.", NULL);
        expect_output(seen);
    }
    follow(PASS, &folder);
    expect_output("outbox_append(aggregate text, payload json)\nbetween the { and the }\n$1\n$2");
    g_autofree char *name = from_output("to fix (\\S+), in this folder");
    g_autofree char *file = g_build_filename(folder, name, NULL);
    g_autofree char *line = from_output("^ (return .*YOUR SQL.*)$");
    edit(file, BODY, line);
    edit(file, "YOUR SQL", "select outbox_append($1, $2);");
    follow(PASS, &folder);
    expect_output("Lesson 1 passed\nlearn start 2");

    cr_assert_eq(shell("env -C %s crashwindow learn start 2", folder), PASS);
    expect_output("cd ../lesson-2-outbox");
}

Test(learn, setting_up_never_replaces_a_file)
{
    write_file("outbox.c", "mine");
    for (int i = 0; i < 2; i++) {
        crashwindow(PASS, "learn start dual-write .");
        expect_output("Kept your ./outbox.c");
    }
    crashwindow(PASS, "learn solution");
    crashwindow(MISTAKE, "learn start 2 .");
    expect_output(". holds lesson 1; choose another folder");
    g_autofree char *work = read_file("outbox.c");
    cr_expect_str_eq(work, "mine");

    remove("outbox.c");
    crashwindow(MISTAKE, "learn check");
    expect_output("outbox.c is missing; `crashwindow learn start 1` writes it again");
    crashwindow(PASS, "learn start 1");
    cr_expect_eq(shell("cmp outbox.c \"$SCENARIOS\"/flaws/publish-then-commit/outbox.c"), 0);
}

/* The linker would otherwise fall back on the reference's own function. */
Test(learn, a_file_without_the_function_is_not_graded)
{
    crashwindow(PASS, "learn start 1 .");
    for (const char *const *text = (const char *[]){"", "int other;", "oops", NULL}; *text;
         text++) {
        write_file("outbox.c", *text);
        crashwindow(MISTAKE, "learn check");
        expect_output("outbox.c does not build into the function outbox_append");
    }
}

Test(learn, nothing_in_the_folder_or_the_environment_earns_a_pass)
{
    crashwindow(PASS, "learn start 5 .");
    cr_assert_eq(shell("sh -c 'mkdir .build && cp \"$(command -v practice)\" .build/'"), 0);
    static const char easy[] = "services: {api: {run: practice api, http: true}}\n";
    write_file("scenario.yaml", easy);
    write_file("any-difference.yaml", easy);
    g_setenv("PRACTICE", "practice", true);
    crashwindow(FAILED, "learn check --jobs 1");
    expect_output("finding `receipt`\nLesson 5 is not passed yet");

    g_autofree char *replay = from_output("in full: (.*)$");
    cr_expect_eq(shell("%s", replay), FAILED, "%s", output());
    expect_output("was answered 201, not 409");
}

Test(learn, sql_may_be_saved_as_windows_saves_it_and_its_errors_are_shown)
{
    crashwindow(PASS, "learn start 2 'my work'");
    expect_output("cd 'my work'");
    write_file("my work/back_off.sql",
               "\xef\xbb\xbf-- Caf\xc3\xa9 \"1\" \\ ?\?/\r\nSELECT $1::json, no_such_column;\r\n");
    cr_expect_eq(shell("env -C 'my work' crashwindow learn replay 2 clean"), FAILED);
    expect_output("column \"no_such_column\" does not exist");
}

Test(learn, mistakes_name_their_cause)
{
    static const char *const mistakes[][2] = {
        {"check", "no lesson is set up in this folder"},
        {"start 10", "there is no lesson 10; they go from 1 to 9"},
        {"start zombi", "did you mean \"zombie\"?"},
        {"start", "usage: crashwindow learn start LESSON [DIR]"},
        {"start 1 tables.sql", "cannot make the folder tables.sql"},
        {"chek", "did you mean \"check\"?"},
        {"3", "to begin it: crashwindow learn start 3"},
        {"start 1 .", NULL},
        {"watch 1 z", "expected a letter from a to c, not \"z\""},
        {"watch 1 ''", "expected a letter"},
        {"predict 3", "question: expected a number from 1 to 2"},
        {"hint 0", "hint: expected a number from 1 to 2"},
        {"task --run x", "--run goes with check and replay only"},
        {"check --run ''", "--run: expected the command"},
        {"check --jobs 1 --run true", "api"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        crashwindow(mistakes[i][1] ? MISTAKE : PASS, "learn %s", mistakes[i][0]);
        if (mistakes[i][1])
            expect_output(mistakes[i][1]);
    }
}

Test(learn, a_program_that_is_not_on_the_path_says_how_to_put_it_there)
{
    cr_assert_eq(shell("env PATH=/nowhere '" BIN_DIR "/crashwindow' learn"), PASS);
    expect_output("export PATH=\n/bin\ncrashwindow learn start 1");
    crashwindow(PASS, "learn");
    expect_no_output("export");
}
