/* What the harness and the library that it loads into services and servers agree on. */
#pragma once

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#define PAGE_VARIABLE "CRASHWINDOW_PAGE"     /* The file that holds the shared_page. */
#define POINTS_VARIABLE "CRASHWINDOW_POINTS" /* The socket that is told of each libfiu point. */

/* Wakes a sleeper whose deadline a jump has passed. A stray one is ignored by default, and a
 * program without a terminal has no use for it. */
#define RING_SIGNAL SIGWINCH

/* The file of the vDSO that Go programs get has the page's name and this. */
#define VDSO_SUFFIX ".vdso"
enum { VDSO_BYTES = 16384 };

enum { MAX_SLEEPERS = 8192, MAX_POINT_NAME = 512 };

/* A thread in a timed wait, or a kernel timer of the process whose first thread this is. */
struct sleeper {
    _Atomic int32_t tid;         /* 0: the slot is free. */
    _Atomic int32_t rings;       /* Sent for this deadline. Many mean that nobody listens. */
    _Atomic int64_t deadline_ns; /* On the moved steady clock. 0 while the slot is being filled. */
};

/* Each clock reads as the real one plus its offset. Only the wall clock's goes back while the
 * servers run: Redis stops expiring keys if the steady one does. */
struct shared_page {
    _Atomic int64_t steady_offset_ns;
    _Atomic int64_t wall_offset_ns;
    _Atomic uint32_t slots_used; /* No slot at or past this has ever been taken. */
    struct sleeper sleepers[MAX_SLEEPERS];

    _Atomic uint8_t own_ports[UINT16_MAX + 1]; /* Loopback ports that belong to this lane. */
    _Atomic int32_t stray_group; /* The first process group to connect anywhere else, and where. */
    char stray_address[128];
};

#define NS_PER_SECOND 1000000000LL

static inline struct timespec ns_timespec(int64_t ns)
{
    return (struct timespec){.tv_sec = ns / NS_PER_SECOND, .tv_nsec = ns % NS_PER_SECOND};
}

static inline int64_t page_offset_ns(const struct shared_page *page, clockid_t clock)
{
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
        return page->wall_offset_ns;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
        return page->steady_offset_ns;
    default:
        return 0;
    }
}

/* A point sends its name and waits for one of these. */
enum { POINT_PASS = 'p', POINT_FAIL = 'f' };

/* If the variable is "1", the program may serve as a nursery on this socket. It then forks one copy
 * at once, and one more for each byte that it is sent. */
#define NURSERY_VARIABLE "CRASHWINDOW_NURSERY"
enum { NURSERY_FD = 9 };
struct nursery_news {
    int32_t born;   /* The new copy. */
    int32_t status; /* If `born` is 0: how the copy ended. */
};
