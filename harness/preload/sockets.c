/* A blocking socket's own time-out (SO_RCVTIMEO), on the moved clock: the wait is done by poll().
 */
#include "preload/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* Few programs set one, and the rest should not pay for asking. */
static _Atomic bool any_timeout;

EXPORT int setsockopt(int fd, int level, int option, const void *value, socklen_t size)
{
    if (level == SOL_SOCKET && option == SO_RCVTIMEO)
        any_timeout = true;
    return REAL(setsockopt)(fd, level, option, value, size);
}

/* False, with errno set as the call itself would have, if it is not to be made. */
static bool await_input(int fd, int flags)
{
    struct timeval limit = {0};
    int saved_errno = errno;
    if (!any_timeout || (flags & MSG_DONTWAIT) ||
        getsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, &(socklen_t){sizeof limit}) != 0 ||
        !timerisset(&limit) || (fcntl(fd, F_GETFL) & O_NONBLOCK)) {
        errno = saved_errno;
        return true;
    }
    struct timespec timeout;
    TIMEVAL_TO_TIMESPEC(&limit, &timeout);
    int ready = ppoll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, &timeout, NULL);
    if (ready == 0)
        errno = EAGAIN;
    return ready > 0;
}

EXPORT ssize_t read(int fd, void *buffer, size_t size)
{
    return await_input(fd, 0) ? REAL(read)(fd, buffer, size) : -1;
}

EXPORT ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, __SOCKADDR_ARG from,
                        socklen_t *from_size)
{
    return await_input(fd, flags) ? REAL(recvfrom)(fd, buffer, size, flags, from, from_size) : -1;
}

EXPORT ssize_t recv(int fd, void *buffer, size_t size, int flags)
{
    return await_input(fd, flags) ? REAL(recv)(fd, buffer, size, flags) : -1;
}

EXPORT ssize_t recvmsg(int fd, struct msghdr *message, int flags)
{
    return await_input(fd, flags) ? REAL(recvmsg)(fd, message, flags) : -1;
}

EXPORT int accept4(int fd, __SOCKADDR_ARG from, socklen_t *from_size, int flags)
{
    return await_input(fd, 0) ? REAL(accept4)(fd, from, from_size, flags) : -1;
}

EXPORT int accept(int fd, __SOCKADDR_ARG from, socklen_t *from_size)
{
    return accept4(fd, from, from_size, 0);
}
