/* Picks the command, reads its options, and turns what it found into the exit status. */
#include "cli/command.h"
#include "model/secrets.h"
#include "model/words.h"

#include <locale.h>
#include <stdio.h>

enum { EXIT_PASS, EXIT_VIOLATION, EXIT_SETUP, EXIT_INCONCLUSIVE, EXIT_INTERRUPTED = 130 };

static const int verdict_statuses[VERDICT_COUNT] = {
    [VERDICT_PASS] = EXIT_PASS,
    [VERDICT_INCONCLUSIVE] = EXIT_INCONCLUSIVE,
    [VERDICT_FAIL] = EXIT_VIOLATION,
};

const struct command *const commands[] = {
    &run_command,      &windows_command,
    &replay_command,   &report_command,
    &consumer_command, &api_command,
    &init_command,     &doctor_command,
    &schema_command,   &demo_command,
    &learn_command,    &manual_command,
    &complete_command, NULL,
};
enum { COMMAND_COUNT = sizeof commands / sizeof(const struct command *) - 1 };

static void print_usage(FILE *out)
{
    fputs("Usage: crashwindow COMMAND [OPTION...] ...\n\n" PURPOSE "\n\nCommands:\n", out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (!commands[i]->hidden)
            fprintf(out, "  %-8s %-14s %s\n", commands[i]->name, commands[i]->operands,
                    commands[i]->summary);
    fputs("\n`crashwindow COMMAND --help` lists its options; `crashwindow --version` the version.\n"
          "Exit status: " EXIT_STATUSES ".\n",
          out);
}

const struct command *command_named(const char *name, GError **error)
{
    const char *names[COMMAND_COUNT];
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
        names[i] = commands[i]->hidden ? "" : commands[i]->name;
    }
    int index = words_choose(names, COMMAND_COUNT, name, "command", error);
    return index < 0 ? NULL : commands[index];
}

/* `arguments` starts with the command's name. */
static bool parse_options(const struct command *command, char **arguments, char ***operands,
                          GError **error)
{
    g_autofree char *program = g_strconcat("crashwindow ", command->name, NULL);
    g_set_prgname(program);
    const GOptionEntry rest = {
        G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, operands, NULL, command->operands};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    g_autoptr(GArray) options = command_options(command);
    g_array_append_vals(options, &rest, 1);
    g_option_context_add_main_entries(context, &g_array_index(options, GOptionEntry, 0), NULL);
    for (char **word = arguments; command->oneline && *word; word++)
        if (!g_utf8_validate(*word, -1, NULL))
            return FAIL(error, "argument %td is not UTF-8 text", word - arguments);
    g_auto(GStrv) copy = g_strdupv(arguments);
    g_autoptr(GError) mistake = NULL;
    if (!g_option_context_parse_strv(context, &copy, &mistake))
        return FAIL(error, "%s; see `%s --help`", mistake->message, program);
    guint count = *operands ? g_strv_length(*operands) : 0;
    if (count < command->min_operands || count > command->max_operands)
        return FAIL(error, "%s takes %s; see `%s --help`", command->name,
                    *command->operands ? command->operands : "no operand", program);
    return true;
}

enum verdict command_dispatch(char **arguments, GError **error)
{
    const struct command *command = command_named(arguments[0], error);
    g_auto(GStrv) operands = NULL;
    if (!command || !parse_options(command, arguments, &operands, error))
        return VERDICT_INCONCLUSIVE;
    return command->run(operands, error);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, ""); /* GLib prints its help in the locale's encoding. */
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_SETUP;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(stdout);
        return EXIT_PASS;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("crashwindow " VERSION);
        return EXIT_PASS;
    }
    g_autoptr(GError) error = NULL;
    enum verdict verdict = command_dispatch(argv + 1, &error);
    if (!error)
        return verdict_statuses[verdict];
    fflush(stdout);
    secrets_hide_in_error(error); /* One about the scenario's file may quote it. */
    fprintf(stderr, "crashwindow: %s\n", error->message);
    return g_error_matches(error, CRASHWINDOW_ERROR, ERROR_INTERRUPTED) ? EXIT_INTERRUPTED
                                                                        : EXIT_SETUP;
}
