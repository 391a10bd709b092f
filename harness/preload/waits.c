/* Sleeps, and waits for files and signals, on the moved clock. */
#include "preload/preload.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

#define NS_PER_MS 1000000LL

static int64_t ms_ns(int timeout_ms)
{
    return timeout_ms < 0 ? FOREVER : timeout_ms * NS_PER_MS;
}

static int poll_for(struct pollfd *fds, nfds_t count, int64_t timeout_ns, const sigset_t *mask,
                    struct timespec *left)
{
    sigset_t copy;
    struct nap nap = nap_begin(timeout_ns);
    int result;
    do
        result = REAL(ppoll)(fds, count, nap_timeout(&nap), without_ring(mask, &copy));
    while (nap_resumes(&nap, result));
    if (left && result < 0)
        *left = ns_timespec(nap_left_ns(&nap));
    return result;
}

EXPORT int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    return poll_for(fds, count, ms_ns(timeout_ms), NULL, NULL);
}

EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                 const sigset_t *mask)
{
    return poll_for(fds, count, timespec_ns(timeout), mask, NULL);
}

/* What _FORTIFY_SOURCE makes of the two above. */
EXPORT int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t)
{
    return poll(fds, count, timeout_ms);
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                       const sigset_t *mask, size_t)
{
    return ppoll(fds, count, timeout, mask);
}

EXPORT int nanosleep(const struct timespec *duration, struct timespec *left)
{
    if (!duration || duration->tv_sec < 0 || duration->tv_nsec < 0 ||
        duration->tv_nsec >= NS_PER_SECOND)
        return REAL(nanosleep)(duration, left);
    return poll_for(NULL, 0, timespec_ns(duration), NULL, left);
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                           struct timespec *left)
{
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME)
        return REAL(clock_nanosleep)(clock, flags, time, left);
    int result = flags & TIMER_ABSTIME ? poll_for(NULL, 0, ns_until(clock, time), NULL, NULL)
                                       : nanosleep(time, left);
    return result == 0 ? 0 : errno;
}

EXPORT int thrd_sleep(const struct timespec *duration, struct timespec *left)
{
    return nanosleep(duration, left);
}

EXPORT int usleep(useconds_t duration_us)
{
    return poll_for(NULL, 0, duration_us * 1000LL, NULL, NULL);
}

EXPORT unsigned sleep(unsigned seconds)
{
    struct timespec left = {0};
    poll_for(NULL, 0, seconds * NS_PER_SECOND, NULL, &left);
    return (unsigned)left.tv_sec;
}

/* An interrupted select leaves its sets as they were, so it can simply be called again. */
static int select_during(struct nap *nap, int count, fd_set *reads, fd_set *writes, fd_set *errors,
                         const sigset_t *mask)
{
    sigset_t copy;
    int result;
    do
        result = REAL(pselect)(count, reads, writes, errors, nap_timeout(nap),
                               without_ring(mask, &copy));
    while (nap_resumes(nap, result));
    return result;
}

EXPORT int pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                   const struct timespec *timeout, const sigset_t *mask)
{
    struct nap nap = nap_begin(timespec_ns(timeout));
    return select_during(&nap, count, reads, writes, errors, mask);
}

EXPORT int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *timeout)
{
    if (!timeout)
        return pselect(count, reads, writes, errors, NULL, NULL);
    struct timespec span;
    TIMEVAL_TO_TIMESPEC(timeout, &span);
    struct nap nap = nap_begin(timespec_ns(&span));
    int result = select_during(&nap, count, reads, writes, errors, NULL);
    span = ns_timespec(nap_left_ns(&nap));
    TIMESPEC_TO_TIMEVAL(timeout, &span);
    return result;
}

static int nap_timeout_ms(struct nap *nap)
{
    int64_t left_ns = timespec_ns(nap_timeout(nap));
    if (left_ns == FOREVER)
        return -1;
    int64_t left_ms = (left_ns + NS_PER_MS - 1) / NS_PER_MS;
    return left_ms < INT_MAX ? (int)left_ms : INT_MAX;
}

static int epoll_for(int fd, struct epoll_event *events, int count, int64_t timeout_ns,
                     const sigset_t *mask)
{
    sigset_t copy;
    struct nap nap = nap_begin(timeout_ns);
    int result;
    do
        result =
            REAL(epoll_pwait)(fd, events, count, nap_timeout_ms(&nap), without_ring(mask, &copy));
    while (nap_resumes(&nap, result));
    return result;
}

EXPORT int epoll_wait(int fd, struct epoll_event *events, int count, int timeout_ms)
{
    return epoll_for(fd, events, count, ms_ns(timeout_ms), NULL);
}

EXPORT int epoll_pwait(int fd, struct epoll_event *events, int count, int timeout_ms,
                       const sigset_t *mask)
{
    return epoll_for(fd, events, count, ms_ns(timeout_ms), mask);
}

EXPORT int epoll_pwait2(int fd, struct epoll_event *events, int count,
                        const struct timespec *timeout, const sigset_t *mask)
{
    return epoll_for(fd, events, count, timespec_ns(timeout), mask);
}

EXPORT int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
    sigset_t copy;
    struct nap nap = nap_begin(timespec_ns(timeout));
    int result;
    do
        result = REAL(sigtimedwait)(without_ring(set, &copy), info, nap_timeout(&nap));
    while (nap_resumes(&nap, result));
    return result;
}
