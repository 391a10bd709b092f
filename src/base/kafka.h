/* Kafka through librdkafka, which connects, retries and reconnects on threads of its own. */
#pragma once

#include <glib.h>
#include <librdkafka/rdkafka.h>
#include <stdbool.h>

bool kafka_configured(GError **error);

/* For KAFKA_BROKERS, with these further names and values. NULL ends them. */
rd_kafka_conf_t *kafka_configuration(const char *const *properties);
void kafka_configure(rd_kafka_conf_t *configuration, const char *const *properties);

/* Takes the configuration. */
rd_kafka_t *kafka_client(rd_kafka_type_t type, rd_kafka_conf_t *configuration, GError **error);

bool kafka_accepted(rd_kafka_resp_err_t code, GError **error);
