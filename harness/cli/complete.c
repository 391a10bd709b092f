/* `crashwindow complete`: what the shells' completion scripts ask. The answers come from the tables
 * that the commands run by, so the scripts know no command and no option. */
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

/* `lead` is a part of the word that is already settled. */
static void offer(const char *typed, const char *lead, const char *word)
{
    g_autofree char *whole = g_strconcat(lead, word, NULL);
    if (g_str_has_prefix(whole, typed))
        puts(whole);
}

static void offer_commands(const char *typed)
{
    for (const struct command *const *command = commands; *command; command++)
        if (!(*command)->hidden)
            offer(typed, "", (*command)->name);
    if (*typed == '-') {
        offer(typed, "--", "help");
        offer(typed, "--", "version");
    }
}

static void offer_faults(const char *typed)
{
    const char *comma = strrchr(typed, ',');
    g_autofree char *listed = g_strndup(typed, comma ? comma - typed + 1 : 0);
    for (int kind = 0; kind < FAULT_KIND_COUNT; kind++)
        offer(typed, listed, fault_kind_names[kind]);
}

static bool takes_value(const GArray *options, const char *word)
{
    for (guint i = 0; g_str_has_prefix(word, "--") && i < options->len; i++) {
        const GOptionEntry *option = &g_array_index(options, GOptionEntry, i);
        if (g_str_equal(option->long_name, word + 2))
            return option->arg_description != NULL;
    }
    return false;
}

/* `words` are those after the command's name; the last is being typed. */
static void offer_arguments(const struct command *command, char **words)
{
    g_autoptr(GArray) options = command_options(command);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    const char *valued = NULL;
    for (; words[1]; words++) {
        if (valued && g_str_equal(*words, "=")) /* Bash makes three words of --faults=kill. */
            continue;
        if (!valued && **words != '-')
            g_ptr_array_add(operands, *words);
        valued = !valued && takes_value(options, *words) ? *words : NULL;
    }
    const char *typed = *words;
    if (valued) {
        if (g_str_equal(valued, "--faults"))
            offer_faults(typed);
    } else if (*typed == '-') {
        for (guint i = 0; i < options->len; i++)
            offer(typed, "--", g_array_index(options, GOptionEntry, i).long_name);
        offer(typed, "--", "help");
    } else if (command->suggest) {
        g_autoptr(GPtrArray) suggestions = command->suggest(operands);
        EACH (const char, suggestion, suggestions)
            offer(typed, "", suggestion);
    }
}

static enum verdict complete(char **operands, GError **)
{
    const struct command *command = command_named(operands[0], NULL);
    if (!operands[1])
        offer_commands(operands[0]);
    else if (command)
        offer_arguments(command, operands + 1);
    return VERDICT_PASS;
}

const struct command complete_command = {
    .name = "complete",
    .operands = "-- WORD...",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .summary = "Print what the last word of a command line may become",
    .details = "If it prints nothing, the shell completes file names.\n",
    .hidden = true,
    .run = complete,
};
