/* Notices connections that go round the proxy, and refuses those that may reach real data. */
#include "preload/address.h"
#include "preload/preload.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DNS_PORT = 53 };

static bool is_stream(int fd)
{
    int type = 0;
    getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
    return type == SOCK_STREAM;
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG target, socklen_t size)
{
    const struct sockaddr *raw = target.__sockaddr__;
    struct address address = address_read(raw, size);
    if (address.port == DNS_PORT || address_is_own(shared, &address) || !is_stream(fd))
        return REAL(connect)(fd, raw, size);
    if (address_may_hold_data(&address)) {
        address_report(shared, &address, getpgrp());
        errno = ECONNREFUSED;
        return -1;
    }
    int result = REAL(connect)(fd, raw, size), cause = errno;
    /* On loopback even a non-blocking connect has its answer by now. */
    struct sockaddr_in6 peer;
    if (address.port &&
        (address_is_local(&address) ? getpeername(fd, &peer, &(socklen_t){sizeof peer}) == 0
                                    : result == 0 || cause == EINPROGRESS))
        address_report(shared, &address, getpgrp());
    errno = cause;
    return result;
}

/* A service may talk to itself: a front server to its workers, say. */
EXPORT int listen(int fd, int backlog)
{
    struct sockaddr_in6 raw = {0};
    socklen_t size = sizeof raw;
    int result = REAL(listen)(fd, backlog);
    if (result == 0 && getsockname(fd, &raw, &size) == 0)
        shared->own_ports[address_read((struct sockaddr *)&raw, size).port] = true;
    return result;
}

static int filter_connects(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_connect, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                        &(struct sock_fprog){sizeof steps / sizeof *steps, steps});
}

/* The kernel refuses a second filter of this kind, and children keep the first. */
void connects_hand_over(void)
{
    const char *page = getenv(PAGE_VARIABLE);
    struct sockaddr_un guard = {.sun_family = AF_UNIX};
    if (!page || strlen(page) + sizeof GUARD_SUFFIX > sizeof guard.sun_path)
        return;
    memcpy(stpcpy(guard.sun_path, page), GUARD_SUFFIX, sizeof GUARD_SUFFIX);
    int channel = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (channel < 0)
        return;
    int filter = syscall(SYS_connect, channel, &guard, sizeof guard) == 0 ? filter_connects() : -1;
    if (filter >= 0) {
        union descriptor_message sent = {{.cmsg_len = CMSG_LEN(sizeof filter),
                                          .cmsg_level = SOL_SOCKET,
                                          .cmsg_type = SCM_RIGHTS}};
        memcpy(CMSG_DATA(&sent.header), &filter, sizeof filter);
        struct msghdr message = {.msg_control = &sent, .msg_controllen = sizeof sent};
        TEMP_FAILURE_RETRY(sendmsg(channel, &message, MSG_NOSIGNAL));
        close(filter);
    }
    close(channel);
}
