/* What one channel of a connection has agreed to, and which deliveries it has yet to settle. */
#pragma once

#include "wire/amqp/message.h"

struct amqp_channel {
    struct amqp_shared *shared;
    unsigned questions; /* That the broker has yet to answer. */
    bool closing;       /* The broker ignores what it is sent. */
    bool confirms, transactional;
    bool asked_for_auto_ack;  /* In its last get or consume. */
    GHashTable *auto_ackers;  /* Consumer tags. */
    GQueue unsettled;         /* In the order of their delivery tags. */
    struct step *transaction; /* What its uncommitted publishes and acks add up to. */
};

struct amqp_channel *amqp_channel_new(struct amqp_shared *shared);
void amqp_channel_free(struct amqp_channel *channel);

/* These follow a command of the service or the broker, and return the step that it is, or NULL. */
struct step *amqp_channel_send(struct amqp_channel *channel, const struct amqp_command *command);
struct step *amqp_channel_receive(struct amqp_channel *channel, const struct amqp_command *command);
