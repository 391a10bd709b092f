/* One end of a proxied connection: a socket, and the buffers that it fills and empties. */
#pragma once

#include "wire/tls.h"

#include <event2/event.h>

struct end {
    int fd; /* Closed with the end, unless it has been set to -1. */
    struct event *readable, *writable;
    struct evbuffer *in, *out; /* Borrowed. */
    bool hung_up;

    const struct tls_identity *identity; /* If set, the other side may begin TLS. */
    size_t bytes_received;
    struct tls *tls;
    struct evbuffer *encrypted;
};

struct end end_open(struct event_base *events, int fd, struct evbuffer *in, struct evbuffer *out,
                    event_callback_fn on_ready, void *context);
void end_close(struct end *end);

/* False when there is nothing more for now. */
bool end_receive(struct end *end);

/* Sends what the socket takes now; the rest waits for `writable`. */
void end_flush(struct end *end);
size_t end_unsent(const struct end *end);

/* An end is not read while what it sent piles up, as it would not be without us in between. */
void end_throttle(struct end *end, const struct end *other, bool stopped);
