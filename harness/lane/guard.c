#include "lane/guard.h"

#include "preload/address.h"
#include "wire/socket.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

struct guard {
    struct event_base *events;
    struct shared_page *page;
    GPtrArray *watches; /* struct event: the socket, and a filter for each program. */
};

static void watch_free(void *watch)
{
    int fd = event_get_fd(watch);
    event_free(watch);
    close(fd);
}

static void watch(struct guard *guard, int fd, event_callback_fn on_readable)
{
    struct event *event = event_new(guard->events, fd, EV_READ | EV_PERSIST, on_readable, guard);
    event_add(event, NULL);
    g_ptr_array_add(guard->watches, event);
}

static bool refuses(struct guard *guard, const struct seccomp_notif *call)
{
    struct sockaddr_storage raw = {0};
    socklen_t size = MIN((socklen_t)call->data.args[2], sizeof raw);
    struct iovec ours = {&raw, size}, theirs = {GSIZE_TO_POINTER(call->data.args[1]), size};
    process_vm_readv((pid_t)call->pid, &ours, 1, &theirs, 1, 0);
    struct address address = address_read((struct sockaddr *)&raw, size);
    if (address_is_own(guard->page, &address) || !address_may_hold_data(&address))
        return false;
    address_report(guard->page, &address, getpgid((pid_t)call->pid));
    return true;
}

static void on_connect(evutil_socket_t filter, short, void *context)
{
    struct guard *guard = context;
    struct pollfd state = {.fd = filter, .events = POLLIN};
    struct seccomp_notif call = {0};
    poll(&state, 1, 0);
    if (state.revents & POLLHUP) { /* Its last process has gone. */
        g_ptr_array_remove_fast(guard->watches, event_base_get_running_event(guard->events));
    } else if (state.revents & POLLIN && ioctl(filter, SECCOMP_IOCTL_NOTIF_RECV, &call) == 0) {
        struct seccomp_notif_resp answer = {.id = call.id};
        if (refuses(guard, &call))
            answer.error = -ECONNREFUSED;
        else
            answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        ioctl(filter, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
}

static void on_program(evutil_socket_t fd, short, void *guard)
{
    union descriptor_message received = {0};
    struct msghdr message = {.msg_control = &received, .msg_controllen = sizeof received};
    if (recvmsg(fd, &message, MSG_CMSG_CLOEXEC) < 0 || received.header.cmsg_type != SCM_RIGHTS)
        return;
    int filter;
    memcpy(&filter, CMSG_DATA(&received.header), sizeof filter);
    watch(guard, filter, on_connect);
}

struct guard *guard_open(struct event_base *events, const struct clock *clock, GError **error)
{
    g_autofree char *path = g_strconcat(clock->page_path, GUARD_SUFFIX, NULL);
    int fd = socket_listen_unix(path, SOCK_DGRAM);
    if (fd < 0) {
        (void)FAIL(error, "cannot listen on %s: %s", path, g_strerror(errno));
        return NULL;
    }
    struct guard *guard = g_new(struct guard, 1);
    *guard = (struct guard){events, clock->page, g_ptr_array_new_with_free_func(watch_free)};
    watch(guard, fd, on_program);
    return guard;
}

void guard_close(struct guard *guard)
{
    g_ptr_array_unref(guard->watches);
    g_free(guard);
}
