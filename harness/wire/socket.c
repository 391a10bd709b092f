#include "wire/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* Below the kernel's ephemeral range. */
enum { FIRST_SERVICE_PORT = 12000, LAST_SERVICE_PORT = 26999, CLAIM_TRIES = 1000 };

static int give_up(int fd)
{
    int cause = errno;
    if (fd >= 0)
        close(fd);
    errno = cause;
    return -1;
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static bool unix_address(const char *path, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    errno = ENAMETOOLONG;
    return g_strlcpy(address->sun_path, path, sizeof address->sun_path) < sizeof address->sun_path;
}

static void enable(int fd, int option)
{
    setsockopt(fd, IPPROTO_TCP, option, &(int){1}, sizeof(int));
}

int socket_listen_tcp(int *port)
{
    struct sockaddr_in address = loopback(*port);
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || bind(fd, &address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, &address, &size) != 0)
        return give_up(fd);
    socket_send_at_once(fd); /* Accepted sockets inherit it. */
    *port = ntohs(address.sin_port);
    return fd;
}

int socket_listen_unix(const char *path, int type)
{
    struct sockaddr_un address;
    int fd = socket(AF_UNIX, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    unlink(path);
    if (fd < 0 || !unix_address(path, &address) || bind(fd, &address, sizeof address) != 0 ||
        (type != SOCK_DGRAM && listen(fd, SOMAXCONN) != 0))
        return give_up(fd);
    return fd;
}

int socket_connect_tcp(int port)
{
    struct sockaddr_in address = loopback(port);
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    /* A listener whose queue is full would keep us waiting for minutes. */
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_usec = 100000},
               sizeof(struct timeval));
    if (fd < 0 || connect(fd, &address, sizeof address) != 0 || fcntl(fd, F_SETFL, O_NONBLOCK) != 0)
        return give_up(fd);
    socket_send_at_once(fd);
    return fd;
}

bool socket_accepts(int port)
{
    int fd = socket_connect_tcp(port);
    give_up(fd);
    return fd >= 0;
}

int socket_connect_unix(const char *path)
{
    struct sockaddr_un address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || !unix_address(path, &address) || connect(fd, &address, sizeof address) != 0)
        return give_up(fd);
    return fd;
}

void socket_reset(int fd)
{
    (void)connect(fd, &(struct sockaddr){.sa_family = AF_UNSPEC}, sizeof(struct sockaddr));
}

void socket_acknowledge(int fd)
{
    enable(fd, TCP_QUICKACK);
}

void socket_send_at_once(int fd)
{
    enable(fd, TCP_NODELAY);
}

bool socket_peer_user(int fd, uid_t *user)
{
    struct sockaddr_in ours = {0}, theirs = {0};
    if (getsockname(fd, &ours, &(socklen_t){sizeof ours}) != 0 ||
        getpeername(fd, &theirs, &(socklen_t){sizeof theirs}) != 0)
        return false;
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {
        {.nlmsg_len = sizeof question,
         .nlmsg_type = SOCK_DIAG_BY_FAMILY,
         .nlmsg_flags = NLM_F_REQUEST},
        {.sdiag_family = AF_INET,
         .sdiag_protocol = IPPROTO_TCP,
         .id = {.idiag_sport = theirs.sin_port,
                .idiag_dport = ours.sin_port,
                .idiag_src = {theirs.sin_addr.s_addr},
                .idiag_dst = {ours.sin_addr.s_addr},
                .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}},
    };
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } answer = {0};
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    bool found = kernel >= 0 && send(kernel, &question, sizeof question, 0) > 0 &&
                 recv(kernel, &answer, sizeof answer, 0) == sizeof answer &&
                 answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY && answer.body.idiag_inode != 0;
    give_up(kernel);
    *user = answer.body.idiag_uid;
    return found;
}

static bool claim_name(int fd, int port)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX}; /* Abstract: it goes with its process. */
    g_snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "crashwindow-port-%d", port);
    return bind(fd, &name, sizeof name) == 0;
}

int socket_claim_port(int *claim)
{
    g_autoptr(GRand) random = g_rand_new(); /* Forked lanes would share the global one's state. */
    *claim = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    for (int i = 0; *claim >= 0 && i < CLAIM_TRIES; i++) {
        int port = g_rand_int_range(random, FIRST_SERVICE_PORT, LAST_SERVICE_PORT);
        int trial = socket_listen_tcp(&port);
        give_up(trial);
        if (trial >= 0 && claim_name(*claim, port))
            return port;
    }
    return *claim = give_up(*claim);
}
