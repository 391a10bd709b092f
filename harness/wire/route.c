#include "wire/route.h"

#include "wire/end.h"
#include "wire/socket.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

struct link {
    struct gate gate;
    struct route *route;
    GList node;
    struct decoder *decoder;
    struct end service, peer;
    bool held;
    bool draining; /* The peer has been told that nothing more will come. */
    unsigned long_poll;
    int64_t long_poll_end_us;
};

struct spare {
    int fd;
    struct decoder *decoder;
};

static void on_ready(evutil_socket_t fd, short what, void *context);

static void link_free(struct link *link)
{
    g_queue_unlink(&link->route->links, &link->node);
    end_close(&link->service);
    end_close(&link->peer);
    g_clear_pointer(&link->decoder, decoder_free);
    g_free(link);
}

static void link_reset(struct link *link)
{
    socket_reset(link->service.fd);
    link_free(link);
}

static int dial(const struct route *route)
{
    if (*route->peer_is_starting)
        return -1;
    return route->peer_socket ? socket_connect_unix(route->peer_socket)
                              : socket_connect_tcp(route->peer_port);
}

static bool reconnect(struct link *link)
{
    int fd = dial(link->route);
    if (fd < 0)
        return false;
    end_close(&link->peer);
    link->peer = end_open(link->route->events, fd, link->decoder->from_peer, link->decoder->to_peer,
                          on_ready, link);
    return true;
}

/* False if the link is gone. */
static bool decode(struct link *link)
{
    while (!link->held && !link->route->paused) {
        enum decode edge = link->route->protocol->next(link->decoder);
        if (edge == DECODE_RECONNECT && reconnect(link))
            continue;
        end_flush(&link->peer);
        end_flush(&link->service);
        if (edge == DECODE_NEED_MORE)
            break;
        if (edge == DECODE_MALFORMED || edge == DECODE_RECONNECT) {
            link->route->saw_garbage |= edge == DECODE_MALFORMED;
            link_reset(link);
            return false;
        }
        link->gate.step = link->decoder->step;
        link->gate.side = edge == DECODE_BEFORE ? SIDE_BEFORE : SIDE_AFTER;
        link->held = !link->route->watch(&link->gate);
    }
    return true;
}

static void pump(struct link *link)
{
    if (!decode(link))
        return;
    bool stopped = link->held || link->route->paused;
    end_throttle(&link->service, &link->peer, stopped);
    end_throttle(&link->peer, &link->service, stopped);
    if (stopped)
        return;
    if (link->peer.hung_up && end_unsent(&link->service) == 0) {
        link_free(link);
    } else if (link->service.hung_up && !link->draining && !link->decoder->owes_peer &&
               end_unsent(&link->peer) == 0) {
        link->draining = true;
        shutdown(link->peer.fd, SHUT_WR);
    }
}

static void on_ready(evutil_socket_t fd, short what, void *context)
{
    struct link *link = context;
    struct end *end = fd == link->service.fd ? &link->service : &link->peer;
    if (what & EV_WRITE)
        end_flush(end);
    if ((what & EV_READ) && end_receive(end) &&
        (end == &link->service || !link->route->peer_socket))
        socket_acknowledge(fd);
    pump(link);
}

static void release(struct gate *gate, enum release how)
{
    struct link *link = (struct link *)gate;
    link->held = false;
    if (how == RELEASE_CUT) {
        link_reset(link);
        return;
    }
    if (how == RELEASE_REFUSE)
        link->route->protocol->refuse(link->decoder);
    pump(link);
}

static struct link *link_new(struct route *route, int service_fd, struct spare peer)
{
    struct link *link = g_new0(struct link, 1);
    link->gate = (struct gate){.owner = route->owner, .peer = route->peer, .release = release};
    link->route = route;
    link->node.data = link;
    struct decoder *decoder = link->decoder =
        peer.decoder ? peer.decoder : decoder_new(route->protocol);
    decoder->port = route->port;
    decoder->shared = route->shared;
    decoder->notes = route->notes;
    link->service = end_open(link->route->events, service_fd, decoder->from_service,
                             decoder->to_service, on_ready, link);
    link->peer = end_open(link->route->events, peer.fd, decoder->from_peer, decoder->to_peer,
                          on_ready, link);
    link->service.identity = route->identity;
    g_queue_push_tail_link(&route->links, &link->node);
    return link;
}

static void spare_free(void *data)
{
    struct spare *spare = data;
    close(spare->fd);
    decoder_free(spare->decoder);
    g_free(spare);
}

static struct spare connect_peer(struct route *route)
{
    for (struct spare *spare; (spare = g_queue_pop_head(&route->spares)); spare_free(spare)) {
        if (poll(&(struct pollfd){.fd = spare->fd, .events = POLLRDHUP}, 1, 0) != 0)
            continue;
        struct spare taken = *spare;
        g_free(spare);
        return taken;
    }
    return (struct spare){.fd = dial(route)};
}

static void on_connection(evutil_socket_t listener, short, void *context)
{
    struct route *route = context;
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return;
    /* The servers ask for no password, so other users of this machine are kept out here. */
    uid_t user;
    bool still_open = socket_peer_user(fd, &user);
    bool admitted = !still_open || user == geteuid() || route->admits(route->owner, user);
    struct spare peer = {.fd = -1};
    if (admitted && !route->refusing)
        peer = still_open ? connect_peer(route) : (struct spare){.fd = dial(route)};
    if (peer.fd < 0) {
        route->refused++;
        socket_reset(fd);
        close(fd);
        return;
    }
    route->accepted++;
    struct link *link = link_new(route, fd, peer);
    /* A sender that did not wait has no owner any more. Its hang-up is read at once, so it gets no
     * further than a protocol's handshake. */
    while (!still_open && end_receive(&link->service))
        continue;
    pump(link);
}

bool route_open(struct route *route, GError **error)
{
    int fd = socket_listen_tcp(&route->port);
    if (fd < 0)
        return FAIL(error, "cannot listen on loopback: %s", g_strerror(errno));
    route->notes = g_ptr_array_new_with_free_func(g_free);
    route->listener = event_new(route->events, fd, EV_READ | EV_PERSIST, on_connection, route);
    event_add(route->listener, NULL);
    return true;
}

void route_close(struct route *route)
{
    if (!route->listener)
        return;
    route_sever(route);
    route_drop_spares(route);
    int fd = event_get_fd(route->listener);
    g_clear_pointer(&route->listener, event_free);
    g_ptr_array_unref(route->notes);
    close(fd);
}

void route_retire(struct route *route)
{
    route_drop_spares(route); /* Nobody wanted them. */
    for (GList *node = route->links.head; node && route->protocol->retire; node = node->next) {
        struct link *link = node->data;
        if (link->held || link->draining || link->peer.hung_up ||
            !route->protocol->retire(link->decoder))
            continue;
        end_flush(&link->peer);
        struct spare spare = {link->peer.fd, g_steal_pointer(&link->decoder)};
        g_queue_push_tail(&route->spares, g_memdup2(&spare, sizeof spare));
        link->peer.fd = -1;
    }
    route_sever(route);
}

void route_drop_spares(struct route *route)
{
    g_queue_clear_full(&route->spares, spare_free);
}

void route_pause(struct route *route)
{
    route->paused = true;
}

void route_resume(struct route *route)
{
    route->paused = false;
    for (GList *node = route->links.head; node; node = node->next)
        event_active(((struct link *)node->data)->service.writable, EV_TIMEOUT, 0);
}

void route_sever(struct route *route)
{
    for (GList *node = route->links.head, *following; node; node = following) {
        following = node->next;
        g_assert(!((struct link *)node->data)->held);
        link_reset(node->data);
    }
    for (int fd; (fd = accept4(event_get_fd(route->listener), NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        socket_reset(fd);
        close(fd);
    }
}

/* A wait is dated when it is first asked about, which is before any jump. */
int64_t route_next_wake_us(struct route *route, int64_t now_us)
{
    int64_t soonest_us = INT64_MAX;
    for (GList *node = route->links.head; node; node = node->next) {
        struct link *link = node->data;
        if (link->decoder->long_poll_us == 0)
            continue;
        if (link->long_poll != link->decoder->long_polls) {
            link->long_poll = link->decoder->long_polls;
            link->long_poll_end_us = now_us + link->decoder->long_poll_us;
        }
        if (link->long_poll_end_us > now_us)
            soonest_us = MIN(soonest_us, link->long_poll_end_us - now_us);
    }
    return soonest_us;
}

int64_t route_max_jump_us(const struct route *route)
{
    int64_t max_us = INT64_MAX;
    for (GList *node = route->links.head; node; node = node->next) {
        const struct link *link = node->data;
        if (link->decoder->max_jump_us)
            max_us = MIN(max_us, link->decoder->max_jump_us);
    }
    return max_us;
}

/* The decoder of a link that is stopped has not seen what has come meanwhile. */
bool route_awaits_peer(const struct route *route)
{
    for (GList *node = route->links.head; node && !route->paused; node = node->next) {
        const struct link *link = node->data;
        if (link->decoder->awaits_peer && !link->held && !link->peer.hung_up)
            return true;
    }
    return false;
}

void route_tick(struct route *route, int64_t now_us)
{
    for (GList *node = route->links.head; node && route->protocol->tick; node = node->next) {
        struct link *link = node->data;
        if (link->decoder->dropped)
            continue;
        bool had_long_poll = link->decoder->long_poll_us > 0;
        route->protocol->tick(link->decoder, now_us, route->paused);
        if (link->decoder->dropped)
            shutdown(link->peer.fd, SHUT_RDWR);
        if (!route->paused) {
            end_flush(&link->peer);
            end_flush(&link->service);
            if (had_long_poll && !link->decoder->long_poll_us)
                event_active(link->service.writable, EV_TIMEOUT,
                             0); /* A request may wait behind it. */
        }
    }
}
