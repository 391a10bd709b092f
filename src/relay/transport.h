/* A transport carries messages to a broker or a receiver. To add one, write `send` and `close`, and
 * add a row to transport.c. Order, back-off and parking are not its concern. */
#pragma once

#include "relay/batch.h"

typedef struct transport {
    /* Sends the attempts, which are all of different aggregates, in any order or all at once, and
     * sets each outcome. Past the deadline it may leave the rest untried. It connects as needed. */
    void (*send)(struct transport *self, struct attempt **wave, size_t count, gint64 deadline_ms);
    void (*close)(struct transport *self);
} Transport;

/* The one that the settings name. These fail only on a wrong setting. */
struct transport *transport_open(GError **error);
struct transport *redis_transport_open(GError **error);
struct transport *rabbitmq_transport_open(GError **error);
struct transport *kafka_transport_open(GError **error);
struct transport *webhook_transport_open(GError **error);

void transport_close(struct transport *transport);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transport, transport_close)

/* Sends each message only after the one before it in its aggregate was confirmed. */
void transport_publish(struct transport *transport, struct batch *batch);
