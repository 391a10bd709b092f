/* Runs the builds, and stops one when a signal asks for that. */
#include "runner/build.h"

#include "lane/process.h"
#include "model/secrets.h"
#include "runner/signals.h"
#include "scenario/scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time for a build tool to remove a half-written file, which would later look up to date. */
#define GRACE_US (2 * SECOND_US)

static void prepare_child(void *unused)
{
    (void)unused;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid(); /* Without a terminal, a prompt fails at once instead of waiting unseen. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool start(const struct scenario *scenario, struct party *build, GError **error)
{
    int log = open(build->log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0)
        return FAIL(error, "cannot write %s: %s", build->log, g_strerror(errno));
    g_auto(GStrv) environment = process_forget_servers(g_get_environ());
    bool started = g_spawn_async_with_fds(
        scenario->folder, (char *[]){"/bin/sh", "-c", scenario->build, NULL}, environment,
        G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, NULL, &build->pid, -1, log, log, error);
    close(log);
    return started;
}

/* The crew kills what is left after the grace. */
static void stop(const struct party *build, int signals)
{
    kill(-build->pid, SIGTERM);
    int64_t deadline_us = g_get_monotonic_time() + GRACE_US, left_us;
    for (pid_t ended; (ended = waitpid(-build->pid, NULL, WNOHANG)) >= 0 &&
                      (left_us = deadline_us - g_get_monotonic_time()) > 0;) {
        if (ended == 0)
            poll(&(struct pollfd){signals, POLLIN, 0}, 1, (int)(left_us / MILLISECOND_US) + 1);
        signals_read(signals, NULL);
    }
}

static bool await(struct party *build, int signals, GError **error)
{
    while (waitpid(build->pid, &build->status, WNOHANG) == 0) {
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, -1);
        if (!signals_read(signals, error)) {
            stop(build, signals);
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

bool build_all(const GPtrArray *scenarios, const char *scratch, int signals, GError **error)
{
    g_autofree char *log = g_build_filename(scratch, "build.log", NULL);
    EACH (const struct scenario, scenario, scenarios) {
        guint first = 0;
        g_ptr_array_find_with_equal_func((GPtrArray *)scenarios, scenario, builds_alike, &first);
        if (!scenario->build || first < scenario_index)
            continue;
        fprintf(stderr, "building %s\n", scenario->name);
        struct party build = {.log = log};
        if (!start(scenario, &build, error) || !await(&build, signals, error)) {
            g_prefix_error(error, "%s:%d: running `build`: ", scenario->file, scenario->build_line);
            scenario_note_secrets(scenario);
            secrets_hide_in_error(*error);
            return false;
        }
    }
    return true;
}
