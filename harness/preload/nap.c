/* A nap is one timed wait. It publishes its deadline, so that the harness knows how far to jump and
 * whom to ring afterwards. A ring that comes just before the wait is not lost for good: the harness
 * rings again while a sleeper is overdue. */
#include "preload/preload.h"

#include <errno.h>
#include <unistd.h>

static _Thread_local volatile sig_atomic_t rung;
static _Thread_local struct timespec *volatile kernel_deadline;

struct sleeper *sleeper_claim(int tid, int64_t deadline_ns)
{
    for (uint32_t slot = 0; slot < MAX_SLEEPERS; slot++) {
        struct sleeper *sleeper = &shared->sleepers[slot];
        int32_t vacant = 0;
        if (sleeper->tid != 0 || !atomic_compare_exchange_strong(&sleeper->tid, &vacant, tid))
            continue;
        uint32_t used = shared->slots_used;
        while (used <= slot && !atomic_compare_exchange_weak(&shared->slots_used, &used, slot + 1))
            continue;
        sleeper->rings = 0;
        sleeper->deadline_ns = deadline_ns;
        return sleeper;
    }
    return NULL;
}

void sleeper_release(struct sleeper *sleeper)
{
    if (!sleeper)
        return;
    sleeper->deadline_ns = 0;
    sleeper->tid = 0;
}

struct nap nap_begin(int64_t timeout_ns)
{
    struct nap nap = {.deadline_ns = FOREVER};
    if (timeout_ns == FOREVER ||
        __builtin_add_overflow(clock_now_ns(CLOCK_MONOTONIC), timeout_ns, &nap.deadline_ns))
        nap.deadline_ns = FOREVER;
    else if (timeout_ns > 0)
        nap.sleeper = sleeper_claim(gettid(), nap.deadline_ns);
    return nap;
}

int64_t nap_left_ns(const struct nap *nap)
{
    if (nap->deadline_ns == FOREVER)
        return FOREVER;
    int64_t left_ns = nap->deadline_ns - clock_now_ns(CLOCK_MONOTONIC);
    return left_ns > 0 ? left_ns : 0;
}

const struct timespec *nap_timeout(struct nap *nap)
{
    rung = false;
    nap->real = ns_timespec(nap_left_ns(nap));
    return nap->deadline_ns == FOREVER ? NULL : &nap->real;
}

const struct timespec *nap_deadline(struct nap *nap)
{
    rung = false;
    int64_t real_ns = nap->deadline_ns - shared->steady_offset_ns;
    nap->real = ns_timespec(real_ns > 0 ? real_ns : 0);
    kernel_deadline = &nap->real;
    return &nap->real;
}

/* glibc hides a signal from a condition's waiter and retries with the same deadline: rewrite it. */
void nap_rung(void)
{
    rung = true;
    struct timespec *deadline = kernel_deadline;
    if (deadline)
        *deadline = (struct timespec){0};
}

bool nap_resumes(struct nap *nap, long result)
{
    if (result == -1 && errno == EINTR && rung)
        return true;
    nap_end(nap);
    return false;
}

void nap_end(struct nap *nap)
{
    kernel_deadline = NULL;
    sleeper_release(nap->sleeper);
}
