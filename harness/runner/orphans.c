/* Finds this process's children in /proc. A child keeps its id until it is reaped here, so a
 * signal cannot reach a stranger. */
#include "runner/orphans.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static bool is_child(pid_t pid)
{
    siginfo_t unused;
    return pid > 0 && waitid(P_PID, (id_t)pid, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static GArray *list_children(void)
{
    GArray *children = g_array_new(false, false, sizeof(pid_t));
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        pid_t pid = (pid_t)strtol(name, NULL, 10);
        if (is_child(pid))
            g_array_append_val(children, pid);
    }
    return children;
}

GArray *orphans_adopt(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return list_children();
}

static bool is_spared(const GArray *spared, pid_t pid)
{
    for (guint i = 0; spared && i < spared->len; i++) {
        if (g_array_index(spared, pid_t, i) == pid)
            return true;
    }
    return false;
}

void orphans_kill(const GArray *spared)
{
    for (bool killed = true; killed;) {
        killed = false;
        g_autoptr(GArray) children = list_children();
        for (guint i = 0; i < children->len; i++) {
            pid_t pid = g_array_index(children, pid_t, i);
            if (!is_spared(spared, pid) && kill(pid, SIGKILL) == 0)
                killed |= waitpid(pid, NULL, 0) == pid;
        }
    }
}
