/* The lane's RabbitMQ. The harness reaches it twice: as an AMQP client, and through agent.script.
 */
#pragma once

#include "lane/server.h"
#include "wire/amqp/message.h"

#include <stdio.h>

/* Erlang's own ports, which rabbitmqctl needs. */
enum {
    RABBITMQ_EPMD,
    RABBITMQ_DISTRIBUTION,
    RABBITMQ_MANAGEMENT,
    RABBITMQ_METRICS,
    RABBITMQ_PORT_COUNT
};

struct rabbitmq {
    struct server server;
    struct amqp_shared shared;
    char *program;
    char **environment;
    int ports[RABBITMQ_PORT_COUNT], claims[RABBITMQ_PORT_COUNT];

    FILE *agent;
    amqp_connection_state_t admin;
    json_t *saved; /* The rows of the messages that `setup` left, each with its `queue`. */
    json_t *view;  /* Of the queues, at `viewed_us`. */
    int64_t viewed_us;
};

/* node.c */
bool rabbitmq_create(struct server *server, GError **error);
bool rabbitmq_launch(struct server *server, GError **error);
void rabbitmq_destroy(struct server *server);

/* admin.c */
bool rabbitmq_connect(struct server *server);
void rabbitmq_disconnect(struct server *server);
json_t *rabbitmq_ask(struct rabbitmq *rabbitmq, const char *request, GError **error);
json_t *rabbitmq_publish(struct server *server, const struct publish_spec *to, const char *json,
                         GError **error);
bool rabbitmq_republish(struct server *server, json_t *row, GError **error);
/* Moves a queue's messages to `saved`; and one of those back, while there are no bindings. */
bool rabbitmq_drain(struct rabbitmq *rabbitmq, const char *queue, GError **error);
bool rabbitmq_put_back(struct rabbitmq *rabbitmq, json_t *row, GError **error);
