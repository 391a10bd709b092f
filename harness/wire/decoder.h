/* A decoder moves one connection's bytes between four buffers, and stops at the edges of each step.
 * It does no I/O. It keeps one step under way at a time, also in a pipeline, so that a fault
 * between two steps finds the first applied and the second not. */
#pragma once

#include "wire/step.h"

#include <event2/buffer.h>

enum decode {
    DECODE_NEED_MORE,
    DECODE_BEFORE, /* Nothing of `step` has been passed on. */
    DECODE_AFTER,  /* `step` has been passed on, but nothing of its answer. */
    DECODE_MALFORMED,
    DECODE_RECONNECT, /* A spare does not suit this service: `to_peer` is for a new connection. */
};

/* Neither server takes a larger message by default. */
#define MAX_FRAME_BYTES ((size_t)1 << 30)

struct decoder {
    const struct protocol *protocol;
    struct evbuffer *from_service, *to_peer, *from_peer, *to_service;

    struct step *step;    /* From DECODE_BEFORE until the call that follows DECODE_AFTER. */
    bool owes_peer;       /* It has more to send, even if the service has hung up. */
    int64_t long_poll_us; /* If set, the peer now waits at most this long to answer. */
    unsigned long_polls;  /* Tells one such wait from the next. */
    int64_t max_jump_us;  /* If set, a longer jump of the clock would break this connection. */
    bool awaits_peer; /* An answer is due at once, so the lane is not quiet if the peer sleeps. */
    bool dropped;     /* Set by `tick`: the peer would have hung up by now, so we do. */

    /* Given by the route, after `open`. */
    int port;         /* The one that the service connects to. */
    void *shared;     /* The server's, in a form that its protocol defines. */
    GPtrArray *notes; /* char: sentences for the report. May be NULL. */
};

struct protocol {
    size_t size; /* Of the protocol's own struct, which begins with a struct decoder. */
    void (*open)(struct decoder *decoder);
    enum decode (*next)(struct decoder *decoder);
    /* At the edge of a refusable step: what follows is the peer's refusal. */
    void (*refuse)(struct decoder *decoder);
    void (*close)(struct decoder *decoder);
    /* Optional, where connecting is slow. If the connection is idle, asks the peer to forget this
     * service, so that the decoder can be given to the next one as a spare. */
    bool (*retire)(struct decoder *decoder);
    /* Optional, where the peer stays on real time. Plays the peer's timers on the services' clock.
     * It may come at any edge. While `paused`, no traffic passes. */
    void (*tick)(struct decoder *decoder, int64_t now_us, bool paused);
};

extern const struct protocol postgres_protocol;
extern const struct protocol redis_protocol;
extern const struct protocol kafka_protocol;
extern const struct protocol amqp_protocol;

struct decoder *decoder_new(const struct protocol *protocol);
void decoder_free(struct decoder *decoder);

/* Frees the last step. */
struct step *decoder_begin_step(struct decoder *decoder, enum step_kind kind, const char *label,
                                const char *detail);

/* The first `size` bytes of a buffer, valid until it changes. */
struct cursor buffer_peek(struct evbuffer *buffer, size_t size);
void buffer_clear(struct evbuffer *buffer);
