#include "base/settings.h"

#include "base/error.h"

enum { DAY_S = 24 * 60 * 60 };

static struct settings loaded;

static const struct {
    const char *name;
    const char **value;
    const char *fallback;
} texts[] = {
    {"DATABASE_URL", &loaded.database_url, ""}, /* libpq then reads the PG* variables. */
    {"REDIS_URL", &loaded.redis_url, NULL},
    {"AMQP_URL", &loaded.amqp_url, NULL},
    {"AMQP_QUEUE_TYPE", &loaded.queue_type, "quorum"},
    {"KAFKA_BROKERS", &loaded.kafka_brokers, NULL},
    {"STREAM", &loaded.stream, "plans"},
    {"LISTEN_ADDRESS", &loaded.listen_address, "127.0.0.1"},
    {"RELAY_SOURCE", &loaded.source, "polling"},
    {"RELAY_TRANSPORT", &loaded.transport, "redis"},
    {"WEBHOOK_URL", &loaded.webhook_url, NULL},
    {"CONSUMER_TRANSPORT", &loaded.consumer_transport, "redis"},
    {"CONSUMER_HANDLER", &loaded.handler, "notify"},
};

static const struct {
    const char *name;
    int *value;
    int fallback;
    int maximum;
} numbers[] = {
    {"PORT", &loaded.port, 8080, G_MAXUINT16},
    {"RELAY_BATCH", &loaded.batch_size, 1000, 10000},
    {"WEBHOOK_CONCURRENCY", &loaded.webhook_concurrency, 32, 512},
    {"CONSUMER_LEASE_SECONDS", &loaded.lease_s, 30, DAY_S},
    {"KEY_RETENTION_SECONDS", &loaded.key_retention_s, DAY_S, G_MAXINT},
    {"OUTBOX_RETENTION_SECONDS", &loaded.outbox_retention_s, 7 * DAY_S, G_MAXINT},
    {"INBOX_RETENTION_SECONDS", &loaded.inbox_retention_s, 30 * DAY_S, G_MAXINT},
};

static const char *variable(const char *name, const char *fallback)
{
    const char *value = g_getenv(name);
    return value && *value ? value : fallback;
}

bool settings_load(GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i].value = variable(texts[i].name, texts[i].fallback);

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        const char *text = variable(numbers[i].name, NULL);
        gint64 value = numbers[i].fallback;
        if (text && !g_ascii_string_to_signed(text, 10, 1, numbers[i].maximum, &value, NULL))
            return fail(error, ERROR_USAGE, "%s must be a whole number from 1 to %d, not \"%s\"",
                        numbers[i].name, numbers[i].maximum, text);
        *numbers[i].value = (int)value;
    }

    if (loaded.inbox_retention_s <= loaded.outbox_retention_s)
        return fail(error, ERROR_USAGE,
                    "INBOX_RETENTION_SECONDS must exceed OUTBOX_RETENTION_SECONDS: "
                    "a message can be sent again for as long as the outbox keeps it");
    return true;
}

const struct settings *settings(void)
{
    return &loaded;
}
