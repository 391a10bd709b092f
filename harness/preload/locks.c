/* Timed waits for conditions, semaphores, mutexes and futexes, on the moved clock. */
#include "preload/preload.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  clockid_t clock, const struct timespec *deadline)
{
    struct nap nap = nap_begin(ns_until(clock, deadline));
    int result =
        REAL(pthread_cond_clockwait)(condition, mutex, CLOCK_MONOTONIC, nap_deadline(&nap));
    nap_end(&nap);
    /* A ring that was meant for a timer becomes a spurious wake-up, which callers expect. */
    return result == ETIMEDOUT && nap_left_ns(&nap) > 0 ? 0 : result;
}

/* No call tells a condition's clock. glibc keeps it in one bit, which has moved even within a
 * Debian release. So it is found in a new condition, where it is the only one that is set. */
static clockid_t clock_of(const pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_t steady;
    pthread_cond_init(&steady, &attributes);
    for (size_t i = 0; i < sizeof steady.__size; i++)
        if (steady.__size[i] &&
            (steady.__size[i] & __atomic_load_n(&condition->__size[i], __ATOMIC_RELAXED)))
            return CLOCK_MONOTONIC;
    return CLOCK_REALTIME;
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  const struct timespec *deadline)
{
    return pthread_cond_clockwait(condition, mutex, clock_of(condition), deadline);
}

EXPORT int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline)
{
    int result =
        pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, deadline);
    if (result == ETIMEDOUT)
        return thrd_timedout;
    return result == 0 ? thrd_success : thrd_error;
}

EXPORT int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                   const struct timespec *deadline)
{
    struct nap nap = nap_begin(ns_until(clock, deadline));
    int result;
    do
        result = REAL(pthread_mutex_clocklock)(mutex, CLOCK_MONOTONIC, nap_deadline(&nap));
    while (result == ETIMEDOUT && nap_left_ns(&nap) > 0);
    nap_end(&nap);
    return result;
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline)
{
    return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

static bool timed_out_early(const struct nap *nap, long result)
{
    return result == -1 && errno == ETIMEDOUT && nap_left_ns(nap) > 0;
}

EXPORT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    struct nap nap = nap_begin(ns_until(clock, deadline));
    int result;
    do
        result = REAL(sem_clockwait)(semaphore, CLOCK_MONOTONIC, nap_deadline(&nap));
    while (timed_out_early(&nap, result) || nap_resumes(&nap, result));
    return result;
}

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    return sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

static long futex_wait(long word, long operation, long value, const struct timespec *time,
                       long bits)
{
    bool relative = (operation & FUTEX_CMD_MASK) == FUTEX_WAIT;
    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    struct nap nap = nap_begin(relative ? timespec_ns(time) : ns_until(clock, time));
    long result;
    do
        result = REAL(syscall)(SYS_futex, word,
                               FUTEX_WAIT_BITSET | (operation & FUTEX_PRIVATE_FLAG), value,
                               nap_deadline(&nap), NULL, relative ? FUTEX_BITSET_MATCH_ANY : bits);
    while (timed_out_early(&nap, result) || nap_resumes(&nap, result));
    return result;
}

/* Rust, GLib and libstdc++ wait on futexes directly. */
EXPORT long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    long first = va_arg(list, long), second = va_arg(list, long), third = va_arg(list, long);
    void *fourth = va_arg(list, void *);
    long fifth = va_arg(list, long), sixth = va_arg(list, long);
    va_end(list);

    int command = (int)second & FUTEX_CMD_MASK;
    if (number == SYS_futex && fourth && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET))
        return futex_wait(first, (int)second, third, fourth, sixth);
    return REAL(syscall)(number, first, second, third, fourth, fifth, sixth);
}
