/* `crashwindow init`: writes a first scenario for a folder. */
#include "cli/command.h"
#include "cli/init/guess.h"
#include "scenario/scenario.h"
#include "scenario/text_file.h"

#include <stdio.h>

static enum verdict init(char **operands, GError **error)
{
    const char *folder = operands ? operands[0] : ".";
    g_autofree char *project = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = g_build_filename(operands ? folder : "", "crashwindow.yaml", NULL);
    g_autoptr(Guess) guess = guess_new(project);
    g_autofree char *draft = guess_draft(guess);
    if (!text_file_create(path, draft, error))
        return VERDICT_INCONCLUSIVE;
    g_autoptr(Scenario) scenario = scenario_load(path, error);
    if (!scenario) {
        g_prefix_error(error, "the scenario is written, but needs a correction: ");
        return VERDICT_INCONCLUSIVE;
    }
    g_autofree char *word = shell_word(path);
    printf("Wrote %s. Check its guesses and fill in its TODOs. Then:\n"
           "  crashwindow doctor %s\n  crashwindow windows %s\n  crashwindow run %s\n"
           "For completion in an editor, put the JSON Schema beside it:\n"
           "  crashwindow schema >crashwindow.schema.json\n",
           path, word, word, word);
    return VERDICT_PASS;
}

const struct command init_command = {
    .name = "init",
    .operands = "[DIR]",
    .max_operands = 1,
    .summary = "Write a first scenario, guessed from a project's files",
    .details = "It writes DIR/crashwindow.yaml, and never replaces a file.\n",
    .run = init,
};
