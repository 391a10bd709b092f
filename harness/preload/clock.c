/* Reads of the time, moved by the shared offsets. */
#include "preload/preload.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

static struct shared_page unshared;
struct shared_page *shared = &unshared;

static void attach(void)
{
    const char *path = getenv(PAGE_VARIABLE);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    void *map = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (map != MAP_FAILED)
        shared = map;
}

/* Other libraries' constructors run before ours and read the time, so the first read attaches. */
static int64_t offset_ns(clockid_t clock)
{
    if (shared == &unshared)
        attach();
    return page_offset_ns(shared, clock);
}

__attribute__((constructor)) static void start(void)
{
    (void)clock_now_ns(CLOCK_MONOTONIC);
    ring_listen();
    pthread_atfork(NULL, NULL, timers_forget);
}

int64_t timespec_ns(const struct timespec *time)
{
    if (!time || time->tv_sec > FOREVER / NS_PER_SECOND - 1)
        return FOREVER;
    return time->tv_sec < 0 ? 0 : time->tv_sec * NS_PER_SECOND + time->tv_nsec;
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = REAL(clock_gettime)(clock, now);
    if (result == 0)
        *now = ns_timespec(timespec_ns(now) + offset_ns(clock));
    return result;
}

int64_t clock_now_ns(clockid_t clock)
{
    struct timespec now = {0};
    REAL(clock_gettime)(clock, &now);
    return timespec_ns(&now) + offset_ns(clock);
}

int64_t ns_until(clockid_t clock, const struct timespec *deadline)
{
    int64_t deadline_ns = timespec_ns(deadline);
    if (deadline_ns == FOREVER)
        return FOREVER;
    int64_t left_ns = deadline_ns - clock_now_ns(clock);
    return left_ns > 0 ? left_ns : 0;
}

EXPORT int gettimeofday(struct timeval *now, void *zone)
{
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    struct timespec wall = ns_timespec(clock_now_ns(CLOCK_REALTIME));
    TIMESPEC_TO_TIMEVAL(now, &wall);
    return 0;
}

EXPORT time_t time(time_t *now)
{
    time_t seconds = clock_now_ns(CLOCK_REALTIME) / NS_PER_SECOND;
    if (now)
        *now = seconds;
    return seconds;
}

EXPORT int timespec_get(struct timespec *now, int base)
{
    if (base != TIME_UTC)
        return REAL(timespec_get)(now, base);
    *now = ns_timespec(clock_now_ns(CLOCK_REALTIME));
    return base;
}
