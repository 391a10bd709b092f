#include "wire/points.h"

#include "preload/shared.h"
#include "wire/socket.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

struct points {
    struct event *listener;
    void *owner;
    gate_watcher watch;
    GPtrArray *visits;
};

/* One thread at one point. */
struct visit {
    struct gate gate;
    struct points *points;
    struct event *readable;
};

static void visit_free(void *data)
{
    struct visit *visit = data;
    int fd = event_get_fd(visit->readable);
    event_free(visit->readable);
    close(fd);
    step_free(visit->gate.step);
    g_free(visit);
}

static void release(struct gate *gate, enum release how)
{
    struct visit *visit = (struct visit *)gate;
    char answer = how == RELEASE_REFUSE ? POINT_FAIL : POINT_PASS;
    send(event_get_fd(visit->readable), &answer, 1, MSG_NOSIGNAL);
    g_ptr_array_remove_fast(visit->points->visits, visit);
}

static void on_name(evutil_socket_t fd, short, void *context)
{
    struct visit *visit = context;
    char name[MAX_POINT_NAME + 1] = "";
    ssize_t size = recv(fd, name, MAX_POINT_NAME, 0);
    if (size < 0 && errno == EAGAIN) {
        event_add(visit->readable, NULL);
        return;
    }
    visit->gate.step = step_new(STEP_POINT, name, "");
    visit->gate.step->refusable = true;
    if (size <= 0 || visit->points->watch(&visit->gate))
        release(&visit->gate, RELEASE_OPEN);
}

static void on_connection(evutil_socket_t listener, short what, void *context)
{
    struct points *points = context;
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return;
    struct visit *visit = g_new0(struct visit, 1);
    visit->gate = (struct gate){.side = SIDE_BEFORE, .owner = points->owner, .release = release};
    visit->points = points;
    visit->readable = event_new(event_get_base(points->listener), fd, EV_READ, on_name, visit);
    g_ptr_array_add(points->visits, visit);
    on_name(fd, what, visit);
}

struct points *points_open(struct event_base *events, const char *path, void *owner,
                           gate_watcher watch, GError **error)
{
    int fd = socket_listen_unix(path, SOCK_SEQPACKET);
    if (fd < 0) {
        (void)FAIL(error, "cannot listen on %s: %s", path, g_strerror(errno));
        return NULL;
    }
    struct points *points = g_new0(struct points, 1);
    *points = (struct points){event_new(events, fd, EV_READ | EV_PERSIST, on_connection, points),
                              owner, watch, g_ptr_array_new_with_free_func(visit_free)};
    event_add(points->listener, NULL);
    return points;
}

void points_sever(struct points *points)
{
    g_ptr_array_set_size(points->visits, 0);
    for (int fd; (fd = accept4(event_get_fd(points->listener), NULL, NULL, SOCK_CLOEXEC)) >= 0;)
        close(fd);
}

void points_close(struct points *points)
{
    int fd = event_get_fd(points->listener);
    g_ptr_array_unref(points->visits);
    event_free(points->listener);
    close(fd);
    g_free(points);
}
