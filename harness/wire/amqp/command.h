/* A command is one AMQP 0-9-1 method, with its message if it carries one. The frames of different
 * channels may be interleaved, so each channel's are kept until the command is whole. */
#pragma once

#include "wire/decoder.h"

#include <amqp.h>
#include <amqp_framing.h>

typedef struct amqp_command {
    amqp_channel_t channel;
    amqp_method_number_t method; /* 0 for a heartbeat. */
    void *fields;                /* librabbitmq's struct for the method; NULL if it knows none. */
    GString *frames;             /* As they came. */

    GString *body;            /* NULL until the content's header has come. */
    uint64_t body_size;       /* As that announced it. */
    struct cursor properties; /* Their flags and values, encoded. */
    amqp_pool_t pool;
} AmqpCommand;

enum amqp_read { AMQP_READ_COMMAND, AMQP_READ_PARTIAL, AMQP_READ_MALFORMED };

/* The commands of one direction that are not whole yet. */
GPtrArray *amqp_partials_new(void);
enum amqp_read amqp_command_take(struct evbuffer *input, GPtrArray *partials,
                                 struct amqp_command **command);
void amqp_command_free(struct amqp_command *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AmqpCommand, amqp_command_free)

void amqp_command_pass(const struct amqp_command *command, struct evbuffer *to);

/* Of a client's command: whether the broker answers it at once. Of the broker's: whether it is such
 * an answer. Neither counts publisher confirms. */
bool amqp_command_is_question(const struct amqp_command *command);
bool amqp_command_is_answer(const struct amqp_command *command);

void amqp_write_frame(GString *frames, uint8_t type, amqp_channel_t channel, struct cursor payload);
void amqp_write_method(GString *frames, amqp_channel_t channel, amqp_method_number_t method,
                       void *fields);

/* Puts another method, without content, in the place of this command's frames. */
void amqp_command_rewrite(struct amqp_command *command, amqp_method_number_t method, void *fields);
