/* Kernel timers (alarms, timerfd, POSIX timers) on the moved clock. They stay armed in the kernel,
 * and a ring takes off what the clock has jumped since. */
#include "preload/preload.h"

#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum timer_kind { TIMER_UNUSED, TIMER_ALARM, TIMER_FILE, TIMER_POSIX };
enum { MAX_TIMERS = 256 };

struct timer {
    _Atomic enum timer_kind kind;
    int fd;
    timer_t id;
    clockid_t clock;
    int64_t offset_ns; /* The steady offset when the kernel was last told. */
    struct sleeper *sleeper;
};

static struct timer timers[MAX_TIMERS] = {{.kind = TIMER_ALARM}};
static struct timer *const alarm_timer = &timers[0];

static int kernel_get(const struct timer *timer, struct itimerspec *setting)
{
    if (timer->kind == TIMER_FILE)
        return timerfd_gettime(timer->fd, setting);
    if (timer->kind == TIMER_POSIX)
        return timer_gettime(timer->id, setting);
    struct itimerval coarse = {0};
    int result = getitimer(ITIMER_REAL, &coarse);
    TIMEVAL_TO_TIMESPEC(&coarse.it_value, &setting->it_value);
    TIMEVAL_TO_TIMESPEC(&coarse.it_interval, &setting->it_interval);
    return result;
}

static int kernel_set(const struct timer *timer, const struct itimerspec *setting)
{
    if (timer->kind == TIMER_FILE)
        return REAL(timerfd_settime)(timer->fd, 0, setting, NULL);
    if (timer->kind == TIMER_POSIX)
        return REAL(timer_settime)(timer->id, 0, setting, NULL);
    struct itimerval coarse;
    TIMESPEC_TO_TIMEVAL(&coarse.it_value, &setting->it_value);
    TIMESPEC_TO_TIMEVAL(&coarse.it_interval, &setting->it_interval);
    return REAL(setitimer)(ITIMER_REAL, &coarse, NULL);
}

static void publish(struct timer *timer, int64_t left_ns)
{
    timer->offset_ns = shared->steady_offset_ns;
    sleeper_release(__atomic_exchange_n(&timer->sleeper, NULL, __ATOMIC_SEQ_CST));
    int64_t deadline_ns;
    if (left_ns > 0 &&
        !__builtin_add_overflow(clock_now_ns(CLOCK_MONOTONIC), left_ns, &deadline_ns))
        timer->sleeper = sleeper_claim(getpid(), deadline_ns);
}

static bool follow_clock(struct timer *timer)
{
    enum { SOON_NS = 1000 };
    struct itimerspec setting;
    if (kernel_get(timer, &setting) != 0 || timespec_ns(&setting.it_value) == 0) {
        publish(timer, 0);
        return false;
    }
    int64_t jumped_ns = shared->steady_offset_ns - timer->offset_ns;
    int64_t left_ns = timespec_ns(&setting.it_value) - jumped_ns;
    bool raises_alarm = left_ns < SOON_NS && timer == alarm_timer;
    if (raises_alarm)
        left_ns = timespec_ns(&setting.it_interval);
    else if (left_ns < SOON_NS)
        left_ns = SOON_NS;
    setting.it_value = ns_timespec(left_ns);
    if (jumped_ns > 0 || raises_alarm)
        kernel_set(timer, &setting);
    publish(timer, left_ns);
    if (raises_alarm)
        kill(getpid(), SIGALRM);
    return raises_alarm;
}

bool timers_follow_clock(void)
{
    bool raised_alarm = false;
    for (struct timer *timer = timers; timer < timers + MAX_TIMERS && timer->kind; timer++)
        if (timer->sleeper)
            raised_alarm |= follow_clock(timer);
    return raised_alarm;
}

/* After a fork, the slots still belong to the parent. */
void timers_forget(void)
{
    for (struct timer *timer = timers; timer < timers + MAX_TIMERS && timer->kind; timer++)
        if (timer->sleeper)
            timer->sleeper = NULL;
}

/* Numbers are reused once closed, and so are their entries. NULL if the table is full. */
static struct timer *find(enum timer_kind kind, int fd, timer_t id)
{
    for (struct timer *timer = timers; timer < timers + MAX_TIMERS; timer++) {
        enum timer_kind unused = TIMER_UNUSED;
        if (atomic_compare_exchange_strong(&timer->kind, &unused, kind)) {
            timer->fd = fd;
            timer->id = id;
            timer->clock = CLOCK_MONOTONIC;
            return timer;
        }
        if (timer->kind == kind && timer->fd == fd && timer->id == id)
            return timer;
    }
    return NULL;
}

static int arm(struct timer *timer, bool absolute, struct itimerspec setting,
               struct itimerspec *old)
{
    if (absolute && timespec_ns(&setting.it_value) != 0) {
        int64_t left_ns = ns_until(timer->clock, &setting.it_value);
        setting.it_value = ns_timespec(left_ns > 0 ? left_ns : 1);
    }
    if (old)
        kernel_get(timer, old);
    publish(timer, 0);
    int result = kernel_set(timer, &setting);
    if (result == 0)
        publish(timer, timespec_ns(&setting.it_value));
    return result;
}

EXPORT int setitimer(__itimer_which_t which, const struct itimerval *setting, struct itimerval *old)
{
    int result = REAL(setitimer)(which, setting, old);
    if (result == 0 && which == ITIMER_REAL && setting) {
        struct timespec left;
        TIMEVAL_TO_TIMESPEC(&setting->it_value, &left);
        publish(alarm_timer, timespec_ns(&left));
    }
    return result;
}

EXPORT unsigned alarm(unsigned seconds)
{
    unsigned left = REAL(alarm)(seconds);
    publish(alarm_timer, seconds * NS_PER_SECOND);
    return left;
}

EXPORT int timerfd_create(clockid_t clock, int flags)
{
    int fd = REAL(timerfd_create)(clock, flags);
    struct timer *timer = fd >= 0 ? find(TIMER_FILE, fd, NULL) : NULL;
    if (timer)
        timer->clock = clock;
    return fd;
}

EXPORT int timerfd_settime(int fd, int flags, const struct itimerspec *setting,
                           struct itimerspec *old)
{
    struct timer *timer = find(TIMER_FILE, fd, NULL);
    if (!timer)
        return REAL(timerfd_settime)(fd, flags, setting, old);
    return arm(timer, flags & TFD_TIMER_ABSTIME, *setting, old);
}

EXPORT int timer_create(clockid_t clock, struct sigevent *event, timer_t *id)
{
    int result = REAL(timer_create)(clock, event, id);
    struct timer *timer = result == 0 ? find(TIMER_POSIX, -1, *id) : NULL;
    if (timer)
        timer->clock = clock;
    return result;
}

EXPORT int timer_settime(timer_t id, int flags, const struct itimerspec *setting,
                         struct itimerspec *old)
{
    struct timer *timer = find(TIMER_POSIX, -1, id);
    if (!timer || (timer->clock != CLOCK_REALTIME && timer->clock != CLOCK_MONOTONIC))
        return REAL(timer_settime)(id, flags, setting, old);
    return arm(timer, flags & TIMER_ABSTIME, *setting, old);
}
