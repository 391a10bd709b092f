/* The help, the man page and completion tell of the same commands and options. */
#include "desk.h"
#include "sandbox.h"

SANDBOX_SUITE(manual);

#define COMPLETION SOURCE_DIR "/packaging/completion/crashwindow"

/* The first group of each match in the last output, a line each. */
static char *listed(const char *pattern)
{
    GString *lines = g_string_new("");
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, output(), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        g_string_append_printf(lines, "%s\n", word);
    }
    return g_string_free(lines, false);
}

Test(manual, every_command_and_option_of_the_help_is_in_the_man_page_and_completes)
{
    g_autoptr(GString) expected = g_string_new("");
    crashwindow(PASS, "--help");
    g_autofree char *names = listed("^ ([a-z]+) ");
    crashwindow(PASS, "complete -- ''");
    cr_expect_str_eq(output(), names);
    g_auto(GStrv) commands = g_strsplit(g_strchomp(names), "\n", -1);
    cr_assert_geq(g_strv_length(commands), 8);
    for (char **command = commands; *command; command++) {
        crashwindow(PASS, "%s --help", *command);
        g_autofree char *options = listed("^ (--[a-z-]+)(?:=| [A-Z])");
        g_string_append_printf(expected, "\n crashwindow %s\n%s", *command, options);
        g_autofree char *with_help = g_strconcat(options, "--help\n", NULL);
        crashwindow(PASS, "complete -- %s --", *command);
        cr_expect_str_eq(output(), with_help);
    }
    cr_assert(strstr(expected->str, "--faults\n"));

    cr_assert_eq(shell("sh -c 'crashwindow manual | groff -man -Tascii -P-cbou -ww -b'"), 0);
    expect_no_output("warning");
    expect_output(expected->str);
    expect_output("EXIT STATUS\nNO_COLOR");
}

static void expect_bash(const char *words, const char *answers)
{
    cr_assert_eq(shell("bash -c '. \"$0\"; COMP_WORDS=(crashwindow \"$@\") COMP_CWORD=$#; "
                       "$(complete -p crashwindow | cut -d\" \" -f5) crashwindow; "
                       "echo -n \"${COMPREPLY[*]}\"' '" COMPLETION ".bash' %s",
                       words),
                 0);
    cr_expect_str_eq(output(), answers, "%s: \"%s\"", words, output());
}

Test(manual, bash_completes_commands_options_faults_and_lessons)
{
    expect_bash("doc", "doctor");
    expect_bash("--v", "--version");
    expect_bash("run a.yaml --no-p", "--no-prune");
    expect_bash("run --faults kill,st", "kill,stall");
    expect_bash("run --faults = ki", "kill");
    expect_bash("learn --jobs 1 sta", "start");
    expect_bash("learn start zo", "zombie");
    expect_bash("run --out ''", ""); /* The shell's own file names take over. */
    expect_bash("nonsense ''", "");
}

Test(manual, the_version_is_the_man_pages)
{
    crashwindow(PASS, "--version");
    g_autofree char *version = from_output("^(crashwindow \\d+\\.\\d+\\.\\d+)\n\\z");
    crashwindow(PASS, "manual");
    expect_output(version);
}

/* `script` lends the command a terminal. */
static bool colours(const char *environment, const char *arguments)
{
    shell("env TERM=xterm %s script -qec 'crashwindow %s' /dev/null </dev/null", environment,
          arguments);
    return g_regex_match_simple("\033\\[[0-9;]+m", output(), G_REGEX_RAW, 0);
}

Test(manual, no_color_is_heeded_on_a_terminal_by_the_compiler_too)
{
    crashwindow(PASS, "learn start 5 .");
    write_file("fingerprint.c", "oops");
    for (const char *const *use = (const char *[]){"learn watch 1 a", "learn check", NULL}; *use;
         use++) {
        cr_expect(colours("NO_COLOR=", *use), "%s", output());
        cr_expect_not(colours("NO_COLOR=1", *use), "%s", output());
    }
}
