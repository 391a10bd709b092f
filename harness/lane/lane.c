#include "lane/lane.h"

#include "lane/bounds.h"
#include "lane/guard.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* While others are busy we first hand them the core, and then look less and less often. */
enum { YIELDS_BEFORE_WAITING = 4, FIRST_WAIT_US = 50, LONGEST_WAIT_US = 2000 };

static void on_signal(evutil_socket_t signal_number, short, void *context)
{
    struct lane *lane = context;
    lane->interrupted |= signal_number != SIGCHLD;
}

static void on_alarm(evutil_socket_t, short, void *)
{
}

/* libevent's own precise timer would cost a system call in each turn of the loop. */
static void set_alarm(const struct lane *lane, int64_t delay_us)
{
    struct itimerspec timer = {.it_value = {delay_us / SECOND_US, delay_us % SECOND_US * 1000}};
    timerfd_settime(event_get_fd(lane->alarm), 0, &timer, NULL);
}

/* Other programs run as "nobody" too, so it is the group that opens the servers' folders. These ids
 * exist in any container, and systemd assigns none of them. */
static gid_t unused_group(void)
{
    gid_t group = 60600;
    while (getgrgid(group))
        group++;
    return group;
}

static bool choose_server_user(struct lane *lane, GError **error)
{
    lane->server_user = geteuid();
    lane->server_group = getegid();
    if (geteuid() != 0)
        return true;
    const struct passwd *nobody = getpwnam("nobody");
    if (!nobody)
        return FAIL(error, "PostgreSQL cannot run as root, and there is no user \"nobody\"");
    lane->server_user = nobody->pw_uid;
    lane->server_group = unused_group();
    return true;
}

static void open_events(struct lane *lane)
{
    static const int numbers[G_N_ELEMENTS(lane->signals)] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    struct event_config *config = event_config_new();
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV);
    lane->events = event_base_new_with_config(config);
    event_config_free(config);
    lane->alarm = event_new(lane->events, timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
                            EV_READ | EV_PERSIST, on_alarm, NULL);
    event_add(lane->alarm, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        lane->signals[i] = evsignal_new(lane->events, numbers[i], on_signal, lane);
        event_add(lane->signals[i], NULL);
    }
}

struct lane *lane_open(const char *folder, GError **error)
{
    struct rlimit files; /* One for each thread that is watched, and two for each connection. */
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, 16384));
    setrlimit(RLIMIT_NOFILE, &files);

    struct lane *lane = g_new0(struct lane, 1);
    lane->folder = g_strdup(folder);
    open_events(lane);
    bool opened = tree_open(&lane->tree, error) && choose_server_user(lane, error);
    if (opened && (g_mkdir_with_parents(folder, 0711) != 0 || chmod(folder, 0711) != 0))
        opened = FAIL(error, "cannot make %s: %s", folder, g_strerror(errno));
    if (opened && clock_open(&lane->clock, folder, lane->server_user, error) &&
        (lane->guard = guard_open(lane->events, &lane->clock, error)))
        return lane;
    lane_close(lane);
    return NULL;
}

void lane_close(struct lane *lane)
{
    tree_close(&lane->tree);
    g_clear_pointer(&lane->guard, guard_close);
    clock_close(&lane->clock);
    for (size_t i = 0; i < G_N_ELEMENTS(lane->signals); i++)
        event_free(lane->signals[i]);
    int alarm_fd = event_get_fd(lane->alarm);
    event_free(lane->alarm);
    close(alarm_fd);
    event_base_free(lane->events);
    g_clear_error(&lane->breach);
    g_free(lane->folder);
    g_free(lane);
}

bool lane_goes_on(const struct lane *lane, GError **error)
{
    if (lane->breach)
        g_propagate_error(error, g_error_copy(lane->breach));
    else if (lane->interrupted)
        g_set_error(error, CRASHWINDOW_ERROR, ERROR_INTERRUPTED, "interrupted");
    return !lane->interrupted;
}

static void inspect(struct lane *lane)
{
    int64_t now_us = g_get_monotonic_time();
    if (lane->interrupted || now_us < lane->next_inspection_us)
        return;
    lane->next_inspection_us = now_us + BOUNDS_INTERVAL_MS * MILLISECOND_US;
    lane->interrupted = !bounds_hold(&lane->tree, lane->folder, &lane->breach);
}

void lane_await_event(struct lane *lane, int64_t patience_us)
{
    inspect(lane);
    set_alarm(lane, CLAMP(patience_us, 1, BOUNDS_INTERVAL_MS * MILLISECOND_US));
    event_base_loop(lane->events, EVLOOP_ONCE);
    set_alarm(lane, 0);
}

/* True if there was any. */
static bool carry_traffic(struct lane *lane)
{
    event_base_get_max_events(lane->events, EVENT_BASE_COUNT_ACTIVE, true);
    event_base_loop(lane->events, EVLOOP_NONBLOCK);
    return event_base_get_max_events(lane->events, EVENT_BASE_COUNT_ACTIVE, true) > 0;
}

/* A server's answer should come before its client's time-out, so the servers get a head start. */
bool lane_wake_sleepers(struct lane *lane)
{
    bool servers = clock_ring(&lane->clock, &lane->tree, true);
    if (servers) {
        sched_yield();
        carry_traffic(lane);
    }
    return clock_ring(&lane->clock, &lane->tree, false) || servers;
}

bool lane_await_quiet(struct lane *lane, int64_t patience_us)
{
    int64_t give_up_us = g_get_monotonic_time() + patience_us, wait_us = FIRST_WAIT_US;
    for (unsigned misses = 0; !lane->interrupted && g_get_monotonic_time() < give_up_us;) {
        inspect(lane);
        if (misses < YIELDS_BEFORE_WAITING) {
            sched_yield();
        } else {
            lane_await_event(lane, wait_us);
            wait_us = MIN(wait_us + wait_us / 4, LONGEST_WAIT_US);
        }
        struct look look = tree_begin_look();
        if (!carry_traffic(lane)) {
            if (!tree_slept_through(&lane->tree, look)) {
                misses++;
                continue;
            }
            if (!lane_wake_sleepers(lane))
                return true;
        }
        misses = 0;
        wait_us = FIRST_WAIT_US;
    }
    return false;
}
