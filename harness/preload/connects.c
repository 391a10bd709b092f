/* Notices connections that go round the proxy. One to where a database or broker usually listens is
 * refused: that may be somebody's real data. */
#include "preload/preload.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { DNS_PORT = 53 };

static int port_of(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return ntohs(((const struct sockaddr_in *)address)->sin_port);
    return address->sa_family == AF_INET6 ? ntohs(((const struct sockaddr_in6 *)address)->sin6_port)
                                          : 0;
}

static void host_of(const struct sockaddr *address, char *host, socklen_t size)
{
    if (address->sa_family == AF_INET)
        inet_ntop(AF_INET, &((const struct sockaddr_in *)address)->sin_addr, host, size);
    else
        inet_ntop(AF_INET6, &((const struct sockaddr_in6 *)address)->sin6_addr, host, size);
}

static bool is_local(const char *host)
{
    return strncmp(host, "127.", 4) == 0 || strncmp(host, "::ffff:127.", 11) == 0 ||
           strcmp(host, "::1") == 0 || strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0;
}

static bool is_data_port(int port)
{
    static const int ports[] = {5432, 5433, 6432, 6379, 5671, 5672, 9092};
    for (size_t i = 0; i < sizeof ports / sizeof *ports; i++)
        if (port == ports[i])
            return true;
    return false;
}

static void report(const char *host, int port)
{
    int32_t nobody = 0;
    if (atomic_compare_exchange_strong(&shared->stray_group, &nobody, getpgrp()))
        snprintf(shared->stray_address, sizeof shared->stray_address, port ? "%s:%d" : "%s", host,
                 port);
}

static int refuse(const char *host, int port)
{
    report(host, port);
    errno = ECONNREFUSED;
    return -1;
}

static int connect_unix(int fd, const struct sockaddr *address, socklen_t size)
{
    char path[sizeof(struct sockaddr_un)] = "";
    if (size > sizeof(sa_family_t) && size <= sizeof path)
        memcpy(path, ((const struct sockaddr_un *)address)->sun_path, size - sizeof(sa_family_t));
    if (strstr(path, "/.s.PGSQL.") || strstr(path, "/redis.sock") ||
        strstr(path, "/redis-server.sock"))
        return refuse(path, 0);
    return REAL(connect)(fd, address, size);
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG target, socklen_t size)
{
    const struct sockaddr *address = target.__sockaddr__;
    if (address && address->sa_family == AF_UNIX)
        return connect_unix(fd, address, size);
    int port = address ? port_of(address) : 0, type = 0;
    char host[INET6_ADDRSTRLEN] = "";
    if (port)
        host_of(address, host, sizeof host);
    if (!port || port == DNS_PORT || (is_local(host) && shared->own_ports[port]) ||
        getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) ||
        type != SOCK_STREAM)
        return REAL(connect)(fd, address, size);
    if (is_data_port(port))
        return refuse(host, port);

    int result = REAL(connect)(fd, address, size), cause = errno;
    /* On loopback even a non-blocking connect has its answer by now. */
    struct sockaddr_in6 peer;
    if (is_local(host) ? getpeername(fd, &peer, &(socklen_t){sizeof peer}) == 0
                       : result == 0 || cause == EINPROGRESS)
        report(host, port);
    errno = cause;
    return result;
}

/* A service may talk to itself: a front server to its workers, say. */
EXPORT int listen(int fd, int backlog)
{
    struct sockaddr_in6 address = {0};
    int result = REAL(listen)(fd, backlog);
    if (result == 0 && getsockname(fd, &address, &(socklen_t){sizeof address}) == 0)
        shared->own_ports[port_of((struct sockaddr *)&address)] = true;
    return result;
}
