/* Where a program connects to. The library and the harness both refuse the places where a database
 * or broker usually listens: that may be somebody's real data. */
#pragma once

#include "preload/shared.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>

struct address {
    char host[sizeof(struct sockaddr_un)]; /* Or a Unix socket's path. */
    int port;                              /* 0 unless it is an IP address. */
};

static inline struct address address_read(const struct sockaddr *raw, socklen_t size)
{
    struct address address = {"", 0};
    if (!raw || size <= sizeof raw->sa_family)
        return address;
    if (raw->sa_family == AF_UNIX && size <= sizeof address.host) {
        memcpy(address.host, ((const struct sockaddr_un *)raw)->sun_path,
               size - sizeof raw->sa_family);
    } else if (raw->sa_family == AF_INET) {
        const struct sockaddr_in *ip = (const struct sockaddr_in *)raw;
        inet_ntop(AF_INET, &ip->sin_addr, address.host, sizeof address.host);
        address.port = ntohs(ip->sin_port);
    } else if (raw->sa_family == AF_INET6) {
        const struct sockaddr_in6 *ip = (const struct sockaddr_in6 *)raw;
        inet_ntop(AF_INET6, &ip->sin6_addr, address.host, sizeof address.host);
        address.port = ntohs(ip->sin6_port);
    }
    return address;
}

static inline bool address_is_local(const struct address *address)
{
    const char *host = address->host;
    return strncmp(host, "127.", 4) == 0 || strncmp(host, "::ffff:127.", 11) == 0 ||
           strcmp(host, "::1") == 0 || strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0;
}

static inline bool address_is_own(const struct shared_page *page, const struct address *address)
{
    return address_is_local(address) && page->own_ports[address->port];
}

static inline bool address_may_hold_data(const struct address *address)
{
    static const int ports[] = {5432, 5433, 6432, 6379, 5671, 5672, 9092};
    for (size_t i = 0; i < sizeof ports / sizeof *ports; i++)
        if (address->port == ports[i])
            return true;
    return strstr(address->host, "/.s.PGSQL.") || strstr(address->host, "/redis.sock") ||
           strstr(address->host, "/redis-server.sock");
}

static inline void address_report(struct shared_page *page, const struct address *address,
                                  int32_t group)
{
    int32_t nobody = 0;
    if (atomic_compare_exchange_strong(&page->stray_group, &nobody, group))
        snprintf(page->stray_address, sizeof page->stray_address, address->port ? "%s:%d" : "%s",
                 address->host, address->port);
}

/* A program that bypasses the library has the kernel ask the harness before each connect. The
 * descriptor for that is sent to the socket with the page's name and this. */
#define GUARD_SUFFIX ".fd"
union descriptor_message {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};
