#include "base/kafka.h"

#include "base/error.h"
#include "base/settings.h"

enum { REASON_BYTES = 512 };

bool kafka_configured(GError **error)
{
    return settings()->kafka_brokers || fail(error, ERROR_USAGE, "KAFKA_BROKERS is not set");
}

void kafka_configure(rd_kafka_conf_t *configuration, const char *const *properties)
{
    char reason[REASON_BYTES];
    for (; *properties; properties += 2)
        if (rd_kafka_conf_set(configuration, properties[0], properties[1], reason, sizeof reason) !=
            RD_KAFKA_CONF_OK)
            g_error("%s", reason);
}

rd_kafka_conf_t *kafka_configuration(const char *const *properties)
{
    rd_kafka_conf_t *configuration = rd_kafka_conf_new();
    kafka_configure(configuration,
                    (const char *[]){"bootstrap.servers", settings()->kafka_brokers, "client.id",
                                     "practice", "socket.nagle.disable", "true", NULL});
    kafka_configure(configuration, properties);
    return configuration;
}

rd_kafka_t *kafka_client(rd_kafka_type_t type, rd_kafka_conf_t *configuration, GError **error)
{
    char reason[REASON_BYTES];
    rd_kafka_t *client = rd_kafka_new(type, configuration, reason, sizeof reason);
    if (!client) {
        rd_kafka_conf_destroy(configuration);
        (void)fail(error, ERROR_UNAVAILABLE, "Kafka: %s", reason);
    }
    return client;
}

bool kafka_accepted(rd_kafka_resp_err_t code, GError **error)
{
    return !code || fail(error, ERROR_UNAVAILABLE, "Kafka: %s", rd_kafka_err2str(code));
}
