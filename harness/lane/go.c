#include "lane/go.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* The one signal that the runtime always handles, and never passes on to the program. */
#define GO_RING_SIGNAL SIGPROF

enum wait { WAIT_UNREADABLE, WAIT_RUNNING, WAIT_UNTIMED, WAIT_RUNTIME, WAIT_FOREIGN };

static const struct timed_call {
    long number;
    int argument;
    bool milliseconds; /* Or else it points at a timespec. */
    enum wait wait;
} timed_calls[] = {
    {SYS_futex, 3, false, WAIT_RUNTIME},        {SYS_epoll_pwait, 3, true, WAIT_RUNTIME},
    {SYS_epoll_pwait2, 3, false, WAIT_RUNTIME}, {SYS_nanosleep, 0, false, WAIT_RUNTIME},
    {SYS_ppoll, 2, false, WAIT_FOREIGN},        {SYS_clock_nanosleep, 2, false, WAIT_FOREIGN},
    {SYS_pselect6, 4, false, WAIT_FOREIGN},
#ifdef SYS_poll
    {SYS_poll, 2, true, WAIT_FOREIGN},          {SYS_select, 4, false, WAIT_FOREIGN},
    {SYS_epoll_wait, 3, true, WAIT_FOREIGN},
#endif
};

/* A thread that has just ended is as good as running. */
static enum wait failure(void)
{
    return errno == EACCES || errno == EPERM || errno == ENOSYS ? WAIT_UNREADABLE : WAIT_RUNNING;
}

static enum wait read_timeout(pid_t tid, const struct timed_call *call, uint64_t argument,
                              int64_t *timeout_us)
{
    if (call->milliseconds ? (int)argument < 0 : argument == 0)
        return WAIT_UNTIMED;
    if (call->milliseconds) { /* The runtime rounds these down. */
        *timeout_us = ((int)argument + 1LL) * MILLISECOND_US;
        return call->wait;
    }
    struct timespec time;
    struct iovec ours = {&time, sizeof time}, theirs = {GSIZE_TO_POINTER(argument), sizeof time};
    if (process_vm_readv(tid, &ours, 1, &theirs, 1, 0) != sizeof time)
        return failure();
    *timeout_us = CLAMP(time.tv_sec, 0, INT32_MAX) * SECOND_US + time.tv_nsec / 1000 + 1;
    return call->wait;
}

/* The file holds "running", or the call's number and then its arguments. */
static enum wait read_wait(pid_t tid, int64_t *timeout_us)
{
    char path[64], text[256] = "", *next;
    g_snprintf(path, sizeof path, "/proc/%d/task/%d/syscall", tid, tid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof text - 1);
    if (fd >= 0)
        close(fd);
    *timeout_us = INT64_MAX;
    long number = strtol(text, &next, 10);
    if (next == text || number < 0)
        return size < 0 ? failure() : WAIT_RUNNING;
    uint64_t arguments[6];
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        arguments[i] = strtoull(next, &next, 16);
    for (const struct timed_call *call = timed_calls;
         call < timed_calls + G_N_ELEMENTS(timed_calls); call++)
        if (call->number == number)
            return read_timeout(tid, call, arguments[call->argument], timeout_us);
    return WAIT_UNTIMED;
}

/* Go inside a C program leaves the signal to its default, which kills. */
bool go_is_wakeable(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    g_autofree char *status = NULL;
    const char *caught =
        g_file_get_contents(path, &status, NULL, NULL) ? strstr(status, "\nSigCgt:") : NULL;
    return caught && strtoull(strchr(caught, ':') + 1, NULL, 16) >> (GO_RING_SIGNAL - 1) & 1 &&
           read_wait(pid, &(int64_t){0}) != WAIT_UNREADABLE;
}

bool go_timeout_us(pid_t tid, int64_t *timeout_us)
{
    enum wait wait = read_wait(tid, timeout_us);
    return wait != WAIT_FOREIGN && wait != WAIT_UNREADABLE;
}

bool go_ring(pid_t tid, bool *rang)
{
    enum wait wait = read_wait(tid, &(int64_t){0});
    if (wait == WAIT_RUNTIME)
        *rang |= syscall(SYS_tkill, tid, GO_RING_SIGNAL) == 0;
    return wait != WAIT_RUNNING;
}
