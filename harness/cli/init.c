/* `crashwindow init`: writes a first scenario for a folder. */
#include "cli/command.h"
#include "cli/init/guess.h"
#include "scenario/scenario.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool write_new(const char *path, const char *text, GError **error)
{
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        return FAIL(error, "%s exists already; move it away to get a new one", path);
    if (!file)
        return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written)
        return true;
    (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    unlink(path);
    return false;
}

static enum verdict init(char **operands, GError **error)
{
    const char *folder = operands ? operands[0] : ".";
    g_autofree char *project = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = g_build_filename(operands ? folder : "", "crashwindow.yaml", NULL);
    g_autoptr(Guess) guess = guess_new(project);
    g_autofree char *draft = guess_draft(guess);
    if (!write_new(path, draft, error))
        return VERDICT_INCONCLUSIVE;
    g_autoptr(Scenario) scenario = scenario_load(path, error);
    if (!scenario) {
        g_prefix_error(error, "the scenario is written, but needs a correction: ");
        return VERDICT_INCONCLUSIVE;
    }
    g_autofree char *word = g_regex_match_simple("^[\\w./-]+$", path, G_REGEX_RAW, 0)
                                ? g_strdup(path)
                                : g_shell_quote(path);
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
