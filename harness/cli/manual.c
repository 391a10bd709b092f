/* `crashwindow manual`: the man page, drawn from the tables that the commands run by. */
#include "cli/command.h"

#include <stdio.h>

/* These would be typeset into something that cannot be pasted, or start a request. */
static const char *const escapes[128] = {
    ['\\'] = "\\e",  ['-'] = "\\-",   ['.'] = "\\&.",  ['\''] = "\\(aq",
    ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti", ['"'] = "\\(dq",
};

static void put_escaped(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character >= G_N_ELEMENTS(escapes))
            printf("\\[u%04X]", character);
        else if (escapes[character])
            fputs(escapes[character], stdout);
        else
            putchar(*at);
    }
}

static void put_line(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    put_escaped(text);
    fputs(after, stdout);
}

static void put_option(const GOptionEntry *option)
{
    put_line(".TP\n\\fB\\-\\-", option->long_name, "\\fR");
    if (option->arg_description)
        put_line(" \\fI", option->arg_description, "\\fR");
    put_line("\n", option->description, "\n");
}

static void put_command(const struct command *command)
{
    put_line(".SS crashwindow ", command->name, " ");
    put_line("", command->operands, "\n");
    put_line("", command->summary, ".\n");
    g_autofree char *details = g_strchomp(g_strdup(command->details));
    put_line(".PP\n.nf\n", details, "\n.fi\n");
    g_autoptr(GArray) options = command_options(command);
    for (guint i = 0; i < options->len; i++)
        put_option(&g_array_index(options, GOptionEntry, i));
}

static const char opening[] =
    ".TH CRASHWINDOW 1 \"\" \"crashwindow " VERSION "\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "crashwindow \\- crash-fault tester for outboxes and idempotency\n"
    ".SH SYNOPSIS\n"
    "\\fBcrashwindow\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...] ...\n.br\n"
    "\\fBcrashwindow\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n"
    "\\fBcrashwindow \\-\\-version\\fR\n"
    ".SH DESCRIPTION\n" PURPOSE "\n"
    "It runs your unmodified programs on private servers, as a scenario file describes,\n"
    "once for each fault at each window.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n" EXIT_STATUSES ".\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nIf set and not empty, nothing is printed in colour.\n"
    ".TP\n.B TMPDIR\nWhere the private servers keep their files.\n"
    ".SH SEE ALSO\n"
    "The full manual, in \\fIshare/doc/crashwindow/\\fR below the installation's prefix.\n";

static enum verdict manual(char **, GError **error)
{
    fputs(opening, stdout);
    for (const struct command *const *command = commands; *command; command++)
        if (!(*command)->hidden)
            put_command(*command);
    fputs(closing, stdout);
    if (fflush(stdout) != 0)
        (void)FAIL(error, "cannot write the manual");
    return VERDICT_PASS;
}

const struct command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "Print the man page",
    .details = "Example: crashwindow manual | man -l -\n",
    .hidden = true,
    .run = manual,
};
