/* What the commands have in common. */
#include "cli/command.h"

#include "cli/oneline.h"
#include "reports/reports.h"
#include "runner/crew.h"

enum { MAX_JOBS = 256 };

GArray *command_options(const struct command *command)
{
    const GOptionEntry *tables[] = {command->oneline ? oneline_options : NULL, command->options,
                                    command->oneline ? run_command.options : NULL};
    GArray *options = g_array_new(true, true, sizeof(GOptionEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const GOptionEntry *option = tables[i]; option && option->long_name; option++)
            g_array_append_vals(options, option, 1);
    return options;
}

bool faults_option(const char *text, fault_set *faults, GError **error)
{
    if (!text || fault_set_parse(text, faults, error))
        return true;
    g_prefix_error(error, "--faults: ");
    return false;
}

bool count_option(const char *name, const char *text, unsigned most, unsigned *count,
                  GError **error)
{
    guint64 number = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        return FAIL(error, "%s: expected a number from 1 to %u, not \"%s\"", name, most, text);
    *count = (unsigned)number;
    return true;
}

bool jobs_option(const char *text, unsigned *jobs, GError **error)
{
    *jobs = crew_cores();
    return count_option("--jobs", text, MAX_JOBS, jobs, error);
}

void show_progress(const struct scenario_result *so_far, unsigned remaining, unsigned failures,
                   void *terminal)
{
    unsigned done = so_far->trials->len;
    terminal_progress(terminal, so_far->name, done, done + remaining, failures);
}
