/* `crashwindow report`: merges the shards of a run, or opens a whole one, and draws it again. */
#include "cli/command.h"
#include "explore/merge.h"
#include "reports/reports.h"
#include "scenario/text_file.h"

#include <sys/stat.h>

enum { MAX_REPORT_MIB = 1024 };

static char *given_out;

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &given_out, OUT_HELP, "DIR"},
    G_OPTION_ENTRY_NULL,
};

static bool would_replace(const char *out, const char *file)
{
    g_autofree char *written = g_build_filename(out, "report.json", NULL);
    struct stat ours, theirs;
    return stat(written, &ours) == 0 && stat(file, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

static struct run_result *load(const char *file, GError **error)
{
    g_autofree char *text = text_file_read(file, MAX_REPORT_MIB, error);
    return text ? report_parse(file, text, error) : NULL;
}

/* A folder stands for its report.json. */
static bool add(struct merger *merger, const char *path, const char *out, GError **error)
{
    bool folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *file = g_build_filename(path, folder ? "report.json" : NULL, NULL);
    g_autoptr(RunResult) run = load(file, error);
    if (run && run->shards > 0 && would_replace(out, file))
        return FAIL(error,
                    "%s is shard %u of %u, and the merged report would replace it; "
                    "choose another folder with --out",
                    file, run->shard, run->shards);
    return run && merger_add(merger, file, g_steal_pointer(&run), error);
}

static enum verdict report(char **operands, GError **error)
{
    const char *out = given_out ? given_out : DEFAULT_OUT;
    g_autoptr(Merger) merger = merger_new();
    for (char **path = operands; *path; path++) {
        if (!add(merger, *path, out, error))
            return VERDICT_INCONCLUSIVE;
    }
    g_autoptr(RunResult) run = merger_finish(merger);
    if (!reports_write(run, out, error))
        return VERDICT_INCONCLUSIVE;
    struct terminal terminal = terminal_new(stdout);
    EACH (const struct scenario_result, scenario, run->scenarios)
        terminal_scenario(&terminal, scenario);
    terminal_run_summary(&terminal, run);
    return run_result_verdict(run);
}

const struct command report_command = {
    .name = "report",
    .operands = "JSON...",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .summary = "Merge the shards of a run, and write its reports again",
    .details =
        "Give the report.json of every shard, or that of one whole run. A folder stands for\n"
        "the report.json in it. The exit status is the merged verdict.\n\n"
        "Example: crashwindow report shard-*/report.json\n",
    .options = options,
    .run = report,
};
