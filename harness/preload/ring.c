/* Owns the signal that wakes sleepers. The program can neither handle nor block it. */
#include "preload/preload.h"

#include <errno.h>
#include <pthread.h>

static void on_ring(int)
{
    int saved_errno = errno;
    /* An alarm must interrupt the wait, as it would have. */
    if (!timers_follow_clock())
        nap_rung();
    errno = saved_errno;
}

void ring_listen(void)
{
    struct sigaction action = {.sa_handler = on_ring, .sa_flags = SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    REAL(sigaction)(RING_SIGNAL, &action, NULL);

    sigset_t ring;
    sigemptyset(&ring);
    sigaddset(&ring, RING_SIGNAL);
    REAL(pthread_sigmask)(SIG_UNBLOCK, &ring, NULL);
}

const sigset_t *without_ring(const sigset_t *mask, sigset_t *copy)
{
    if (!mask)
        return NULL;
    *copy = *mask;
    sigdelset(copy, RING_SIGNAL);
    return copy;
}

EXPORT int sigaction(int signal_number, const struct sigaction *action, struct sigaction *old)
{
    if (signal_number != RING_SIGNAL)
        return REAL(sigaction)(signal_number, action, old);
    if (old)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    return 0;
}

EXPORT sighandler_t signal(int signal_number, sighandler_t handler)
{
    return signal_number == RING_SIGNAL ? SIG_DFL : REAL(signal)(signal_number, handler);
}

EXPORT int pthread_sigmask(int how, const sigset_t *mask, sigset_t *old)
{
    sigset_t copy;
    return REAL(pthread_sigmask)(how, without_ring(mask, &copy), old);
}

EXPORT int sigprocmask(int how, const sigset_t *mask, sigset_t *old)
{
    sigset_t copy;
    return REAL(sigprocmask)(how, without_ring(mask, &copy), old);
}
