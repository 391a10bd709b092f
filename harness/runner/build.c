/* Runs the builds, and stops one when a signal asks for that. */
#include "runner/build.h"

#include "lane/bounds.h"
#include "lane/process.h"
#include "model/secrets.h"
#include "runner/guard.h"
#include "runner/signals.h"
#include "scenario/scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool start(const struct scenario *scenario, struct party *build, struct scratch *scratch,
                  GError **error)
{
    int log = open(build->log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0)
        return FAIL(error, "cannot write %s: %s", build->log, g_strerror(errno));
    g_auto(GStrv) environment = process_forget_servers(g_get_environ());
    if ((build->pid = guard_fork(scratch)) == 0) {
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        closefrom(STDERR_FILENO + 1);
        if (freopen("/dev/null", "r", stdin) && chdir(scenario->folder) == 0)
            execle("/bin/sh", "/bin/sh", "-c", scenario->build, NULL, environment);
        perror(scenario->folder);
        _exit(EXIT_FAILURE);
    }
    bool started = build->pid > 0 || FAIL(error, "%s", g_strerror(errno));
    close(log);
    return started;
}

static bool await(struct party *build, int signals, GError **error)
{
    int64_t give_up_us = g_get_monotonic_time() + HOUR_US;
    while (waitpid(build->pid, &build->status, WNOHANG) == 0) {
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, BOUNDS_INTERVAL_MS);
        if (!signals_read(signals, error) || !bounds_hold_for(build, error) ||
            (g_get_monotonic_time() > give_up_us &&
             !party_blame(build, error, "it had not ended after an hour"))) {
            kill(build->pid, SIGTERM);
            waitpid(build->pid, NULL, 0);
            return false;
        }
    }
    g_autofree char *fate = party_fate(build);
    return build->status == 0 || party_blame(build, error, "it %s", fate);
}

static gboolean builds_alike(const void *left, const void *right)
{
    const struct scenario *a = left, *b = right;
    return g_strcmp0(a->build, b->build) == 0 && g_str_equal(a->folder, b->folder);
}

bool build_all(const GPtrArray *scenarios, struct scratch *scratch, int signals, GError **error)
{
    g_autofree char *log = g_build_filename(scratch->path, "build.log", NULL);
    EACH (const struct scenario, scenario, scenarios) {
        guint first = 0;
        g_ptr_array_find_with_equal_func((GPtrArray *)scenarios, scenario, builds_alike, &first);
        if (!scenario->build || first < scenario_index)
            continue;
        fprintf(stderr, "building %s\n", scenario->name);
        struct party build = {.name = "it", .log = log};
        if (!start(scenario, &build, scratch, error) || !await(&build, signals, error)) {
            g_prefix_error(error, "%s:%d: running `build`: ", scenario->file, scenario->build_line);
            scenario_note_secrets(scenario);
            secrets_hide_in_error(*error);
            return false;
        }
    }
    return true;
}
