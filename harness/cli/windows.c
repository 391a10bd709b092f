/* `crashwindow windows`: the clean run only, to see what `run` would try and how long it takes. */
#include "cli/command.h"
#include "cli/solo.h"
#include "explore/explorer.h"
#include "reports/reports.h"
#include "runner/crew.h"

static char *given_faults;

static const GOptionEntry options[] = {
    {"faults", 0, 0, G_OPTION_ARG_STRING, &given_faults, FAULTS_HELP, "LIST"},
    G_OPTION_ENTRY_NULL,
};

static enum verdict show_windows(struct solo *solo, fault_set faults, GError **error)
{
    g_autoptr(TrialResult) clean = solo_clean_run(solo, error);
    if (!clean)
        return VERDICT_INCONCLUSIVE;
    g_autoptr(Explorer) explorer = explorer_new(
        solo->scenario, clean->history, (struct search_limits){.faults = faults, .depth = 1});
    unsigned faulted = (unsigned)explorer_remaining(explorer);
    if (faulted == 0)
        lines_add(clean->reasons, "the clean run has no window for the chosen faults");

    struct terminal terminal = terminal_new(stdout);
    terminal_windows(&terminal, solo->scenario->name, clean, faults, 1 + faulted,
                     clean->seconds * (1 + (double)faulted / crew_cores()));
    return trial_result_verdict(clean);
}

static enum verdict windows(char **operands, GError **error)
{
    struct solo solo;
    enum verdict verdict = VERDICT_INCONCLUSIVE;
    if (solo_load(&solo, operands[0], error)) {
        fault_set faults = solo.scenario->faults;
        if (faults_option(given_faults, &faults, error) && solo_start(&solo, error))
            verdict = show_windows(&solo, faults, error);
    }
    solo_close(&solo, error);
    return verdict;
}

const struct command windows_command = {
    .name = "windows",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "List the steps and windows of the clean run",
    .details = "The estimate is for depth 1, at the speed of the clean run.\n",
    .options = options,
    .run = windows,
};
