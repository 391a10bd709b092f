/* An AMQP message as a row of the ledger. Besides the ledger's columns, the row holds all that is
 * needed to publish the message again: `exchange`, `key` and the encoded `properties`. */
#pragma once

#include "wire/amqp/command.h"

struct amqp_message {
    amqp_bytes_t exchange, key;
    struct cursor properties, body;
};

/* Of a publish, a deliver or a get-ok. */
struct amqp_message amqp_message_in(const struct amqp_command *command);

/* A step with one row. Its label is the routing key or, if that is empty, the exchange. */
struct step *amqp_message_step(enum step_kind kind, struct amqp_message message);

/* What stands for a message-id where there is none: a hash in the form of a UUID. */
char *amqp_id_of_body(struct cursor body);

/* NULL if they cannot be read. They point into `encoded` and into the pool. */
amqp_basic_properties_t *amqp_properties_read(struct cursor encoded, amqp_pool_t *pool);

/* What the server and the decoders of its connections share. */
struct amqp_shared {
    char *password;
    /* From a name for each message with an `expiration`, until it is acknowledged, to an int64_t:
     * when the broker will expire it, on the real steady clock. */
    GHashTable *expiries;
    bool stirred; /* Set by whatever may change the queues. */
};

#define AMQP_USER "guest"

void amqp_note_published(struct amqp_shared *shared, const json_t *row);
void amqp_note_settled(struct amqp_shared *shared, const json_t *row);
