/* Forks the workers, listens to them, and sees them out. */
#include "runner/crew.h"
#include "runner/build.h"
#include "runner/channel.h"
#include "runner/guard.h"
#include "runner/orphans.h"
#include "runner/signals.h"
#include "runner/worker.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a hung worker takes this long to stop its servers. */
#define STOP_DEADLINE_US (20 * SECOND_US)

struct member {
    char *folder;
    pid_t pid; /* Its guard's. 0 before the fork and after the reaping. */
    int status;
};

struct crew {
    struct scratch scratch;
    GArray *spared;
    unsigned size, next_heard;
    struct member *members;
    struct pollfd *polled; /* Each lane's channel, then the signals. */
};

static cpu_set_t allowed_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) {
        CPU_ZERO(&cores);
        CPU_SET(0, &cores);
    }
    return cores;
}

unsigned crew_cores(void)
{
    cpu_set_t cores = allowed_cores();
    return (unsigned)CPU_COUNT(&cores);
}

static int allowed_core_from(int core)
{
    cpu_set_t cores = allowed_cores();
    while (!CPU_ISSET(core % CPU_SETSIZE, &cores))
        core++;
    return core % CPU_SETSIZE;
}

static void close_all(struct crew *crew)
{
    for (unsigned i = 0; i <= crew->size; i++) {
        if (crew->polled[i].fd >= 0)
            close(crew->polled[i].fd);
    }
}

static bool fork_worker(struct crew *crew, unsigned lane, struct worker_orders orders,
                        GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, "cannot start lane %u: %s", lane + 1, g_strerror(errno));
    crew->polled[lane].fd = ends[0];
    pid_t pid = guard_fork(&crew->scratch);
    if (pid == 0) {
        close_all(crew);
        orders.channel = ends[1];
        orders.folder = crew->members[lane].folder;
        worker_main(&orders);
    }
    int failure = errno;
    close(ends[1]);
    if (pid < 0)
        return FAIL(error, "cannot start lane %u: %s", lane + 1, g_strerror(failure));
    crew->members[lane].pid = pid;
    return true;
}

static bool populate(struct crew *crew, const GPtrArray *scenarios, GError **error)
{
    crew->polled[crew->size].fd = signals_take_over();
    if (crew->polled[crew->size].fd < 0)
        return FAIL(error, "cannot watch for signals: %s", g_strerror(errno));
    if (!scratch_make(&crew->scratch, error) ||
        !build_all(scenarios, &crew->scratch, crew->polled[crew->size].fd, error))
        return false;
    for (unsigned lane = 0; lane < crew->size; lane++) {
        crew->members[lane].folder = scratch_new_lane(&crew->scratch, lane + 1, error);
        if (!crew->members[lane].folder)
            return false;
    }
    /* Starting from the present core spreads several small runs over the machine. */
    int core = sched_getcpu();
    struct worker_orders orders = {.scenarios = scenarios};
    for (unsigned lane = 0; lane < crew->size; lane++, core = orders.core + 1) {
        orders.core = allowed_core_from(MAX(core, 0));
        if (!fork_worker(crew, lane, orders, error))
            return false;
    }
    return true;
}

struct crew *crew_start(const GPtrArray *scenarios, unsigned size, GError **error)
{
    struct crew *crew = g_new0(struct crew, 1);
    crew->size = size;
    crew->spared = orphans_adopt();
    crew->members = g_new0(struct member, size);
    crew->polled = g_new0(struct pollfd, size + 1);
    for (unsigned i = 0; i <= size; i++)
        crew->polled[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    if (populate(crew, scenarios, error))
        return crew;
    crew_stop(crew, true, NULL);
    return NULL;
}

void crew_send(struct crew *crew, unsigned lane, json_t *message)
{
    channel_send(crew->polled[lane].fd, message);
}

static bool has_ended(struct member *member)
{
    if (member->pid && waitpid(member->pid, &member->status, WNOHANG) != 0)
        member->pid = 0;
    return member->pid == 0;
}

static void await_end(struct crew *crew, struct member *member, int64_t deadline_us)
{
    while (!has_ended(member)) {
        int64_t left_us = deadline_us - g_get_monotonic_time();
        if (left_us <= 0)
            kill(member->pid, SIGKILL);
        poll(&crew->polled[crew->size], 1, left_us > 0 ? (int)(left_us / MILLISECOND_US) + 1 : -1);
        signals_read(crew->polled[crew->size].fd, NULL);
    }
}

static bool blame(const struct crew *crew, unsigned lane, GError **error)
{
    int status = crew->members[lane].status;
    if (WIFSIGNALED(status))
        return FAIL(error, "the worker of lane %u died of signal %d (%s)", lane + 1,
                    WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    return FAIL(error, "the worker of lane %u ended unexpectedly, with status %d", lane + 1,
                WEXITSTATUS(status));
}

static json_t *hear(struct crew *crew, unsigned lane, GError **error)
{
    g_autoptr(json_t) answer = channel_receive(crew->polled[lane].fd);
    if (!answer) {
        await_end(crew, &crew->members[lane], g_get_monotonic_time() + STOP_DEADLINE_US);
        blame(crew, lane, error);
        return NULL;
    }
    const char *message = json_string_value(json_object_get(answer, "error"));
    if (!message)
        return g_steal_pointer(&answer);
    int code = (int)json_integer_value(json_object_get(answer, "code"));
    g_set_error_literal(error, CRASHWINDOW_ERROR, code, message);
    return NULL;
}

json_t *crew_receive(struct crew *crew, unsigned *lane, GError **error)
{
    for (;;) {
        poll(crew->polled, crew->size + 1, -1);
        if (crew->polled[crew->size].revents && !signals_read(crew->polled[crew->size].fd, error))
            return NULL;
        for (unsigned i = 0; i < crew->size; i++) {
            *lane = crew->next_heard++ % crew->size;
            if (crew->polled[*lane].revents)
                return hear(crew, *lane, error);
        }
    }
}

bool crew_stop(struct crew *crew, bool interrupt, GError **error)
{
    for (unsigned lane = 0; lane < crew->size; lane++) {
        if (crew->polled[lane].fd >= 0)
            shutdown(crew->polled[lane].fd, SHUT_RDWR);
        if (interrupt && crew->members[lane].pid)
            kill(crew->members[lane].pid, SIGTERM);
    }
    bool well = true;
    int64_t deadline_us = g_get_monotonic_time() + STOP_DEADLINE_US;
    for (unsigned lane = 0; lane < crew->size; lane++) {
        await_end(crew, &crew->members[lane], deadline_us);
        if (well && crew->members[lane].status != 0)
            well = blame(crew, lane, error);
        g_free(crew->members[lane].folder);
    }
    orphans_kill(crew->spared);
    scratch_leave(&crew->scratch);

    close_all(crew);
    g_array_unref(crew->spared);
    g_free(crew->members);
    g_free(crew->polled);
    g_free(crew);
    return well;
}
