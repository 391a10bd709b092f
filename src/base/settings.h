/* The settings come from the environment, are checked once at start-up and never change.
 * docs/reference-service.md describes each. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct settings {
    const char *database_url;
    const char *redis_url;
    const char *amqp_url;
    const char *queue_type;
    const char *kafka_brokers;
    const char *stream;
    const char *listen_address;
    const char *source;
    const char *transport;
    const char *webhook_url;
    const char *consumer_transport;
    const char *handler;
    int port;
    int batch_size;
    int webhook_concurrency;
    int lease_s;
    int key_retention_s;
    int outbox_retention_s;
    int inbox_retention_s;
};

bool settings_load(GError **error);
const struct settings *settings(void);
