/* Turns signals into something to read. */
#include "runner/signals.h"

#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

int signals_take_over(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGCHLD);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) != 0 || hangup.sa_handler != SIG_IGN) /* Mind nohup. */
        sigaddset(&signals, SIGHUP);
    signal(SIGCHLD, SIG_DFL); /* If our parent ignored it, there would be no status to read. */
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

bool signals_read(int fd, GError **error)
{
    int stop = 0;
    struct signalfd_siginfo info;
    while (read(fd, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo != SIGCHLD)
            stop = (int)info.ssi_signo;
    }
    if (stop)
        g_set_error(error, CRASHWINDOW_ERROR, ERROR_INTERRUPTED, "interrupted by SIG%s",
                    sigabbrev_np(stop));
    return !stop;
}
