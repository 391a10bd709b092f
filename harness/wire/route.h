/* A route is one replica's way to one server: a loopback port, and a pump for each connection to
 * it. The pump knows no protocol. It moves bytes for a decoder, and shows each step to a watcher.
 */
#pragma once

#include "wire/decoder.h"
#include "wire/tls.h"

#include <event2/event.h>
#include <sys/types.h>

struct route {
    /* Set by the caller. */
    struct event_base *events;
    const struct protocol *protocol;
    const char *peer;
    const char *peer_socket; /* NULL if the peer listens on `peer_port`. */
    int peer_port;
    const bool *peer_is_starting; /* If so, it may accept connections before it is ready. */
    void *shared;                 /* For the decoders. */
    const struct tls_identity *identity;
    void *owner;
    gate_watcher watch;
    bool (*admits)(void *owner, uid_t user); /* Asked about users other than ours. */
    bool refusing;                           /* New connections are reset. */

    int port;
    unsigned accepted, refused;
    bool saw_garbage; /* A connection was closed because its bytes were not the protocol. */

    GPtrArray *notes; /* char: what the decoders have to say in the report. */

    bool paused;
    struct event *listener;
    GQueue links, spares;
};

bool route_open(struct route *route, GError **error);
void route_close(struct route *route);

/* A paused route passes nothing on, in either direction. */
void route_pause(struct route *route);
void route_resume(struct route *route);

/* Resets every connection, and drops what was not passed on. No gate of it may be held. */
void route_sever(struct route *route);

/* The service has gone. Its idle connections to the peer are kept for the next one. */
void route_retire(struct route *route);
void route_drop_spares(struct route *route);

/* How far the clock may jump before a long poll ends, and before a connection would break. */
int64_t route_next_wake_us(struct route *route, int64_t now_us);
int64_t route_max_jump_us(const struct route *route);

/* Whether the peer has yet to give an answer that is due at once. */
bool route_awaits_peer(const struct route *route);

/* Tells the decoders the time on the services' clock. */
void route_tick(struct route *route, int64_t now_us);
