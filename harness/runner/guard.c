#include "runner/guard.h"

#include "runner/orphans.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time for a lane to stop its servers, and for a build tool to remove a half-written file, which
 * would later look up to date. */
enum { GRACE_SECONDS = 2 };

/* Returns the child's status, or 0 once asked to stop. */
static int stand_watch(pid_t child)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGALRM);
    bool stopping = false;
    for (int number = 0; number != SIGALRM; number = sigwaitinfo(&awaited, NULL)) {
        if (number == SIGTERM && !stopping) {
            stopping = true;
            if (kill(-child, SIGTERM) != 0) /* It has no group yet. */
                kill(child, SIGTERM);
            alarm(GRACE_SECONDS);
        }
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) != 0;)
            if (ended < 0 || (ended == child && (!stopping || WTERMSIG(status) == SIGKILL)))
                return stopping ? 0 : status;
    }
    return 0;
}

G_NORETURN static void end_like(int status)
{
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(WTERMSIG(status), SIG_DFL);
        sigset_t own;
        sigemptyset(&own);
        sigaddset(&own, WTERMSIG(status));
        sigprocmask(SIG_UNBLOCK, &own, NULL);
        (void)raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

G_NORETURN static void guard(pid_t child, struct scratch *scratch)
{
    prctl(PR_SET_NAME, "cw-guard");
    /* A copy of a channel would hide that its other end has gone. */
    dup2(scratch->lock, STDERR_FILENO + 1);
    scratch->lock = STDERR_FILENO + 1;
    closefrom(scratch->lock + 1);
    int status = stand_watch(child);
    orphans_kill(NULL);
    scratch_leave(scratch);
    end_like(status);
}

pid_t guard_fork(struct scratch *scratch)
{
    pid_t runner = getpid();
    (void)fflush(NULL);
    pid_t pid = fork();
    if (pid != 0)
        return pid;
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    pid_t child = getppid() == runner ? fork() : -1;
    if (child > 0)
        guard(child, scratch);
    if (child < 0) {
        scratch_leave(scratch);
        _exit(EXIT_FAILURE);
    }
    /* Without a terminal, Ctrl-C reaches the runner alone, and a prompt fails at once. And Linux
     * schedules a session as a group, so what a lane yields goes to its own processes. */
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigemptyset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    return 0;
}
