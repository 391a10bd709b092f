/* `crashwindow demo`: a run of two of the scenarios that come with the program. */
#include "cli/command.h"
#include "cli/home.h"

#include <stdio.h>

static enum verdict demo(char **, GError **error)
{
    g_autofree char *right = home_shared("scenarios/practice/one-plan.yaml", error);
    g_autofree char *wrong =
        right ? home_shared("scenarios/flaws/commit-then-publish/scenario.yaml", error) : NULL;
    if (!wrong)
        return VERDICT_INCONCLUSIVE;
    g_unsetenv("PRACTICE"); /* It would take the flaw's place. */
    g_autofree char *right_word = shell_word(right), *wrong_word = shell_word(wrong);
    printf("Two services are killed at every crash window: the reference outbox, and then a\n"
           "flawed one, which commits and then publishes.\n\n"
           "$ crashwindow run --faults kill %s %s\n",
           right_word, wrong_word);
    enum verdict verdict =
        command_dispatch((char *[]){"run", "--faults", "kill", right, wrong, NULL}, error);
    if (!*error)
        puts("\n`crashwindow learn` has exercises; `crashwindow init` starts on your own service.");
    return verdict;
}

const struct command demo_command = {
    .name = "demo",
    .operands = "",
    .summary = "Pass a correct outbox, and catch a flawed one",
    .details = "The reports go to crashwindow-out.\n",
    .run = demo,
};
