#include "consumer/stream.h"

#include "base/error.h"
#include "base/settings.h"

static const struct {
    const char *name;
    struct stream *(*open)(const char *group, GError **error);
} brokers[] = {
    {"redis", redis_stream_open},
    {"rabbitmq", rabbitmq_stream_open},
    {"kafka", kafka_stream_open},
};

struct stream *stream_open(const char *group, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(brokers); i++)
        if (g_str_equal(settings()->consumer_transport, brokers[i].name))
            return brokers[i].open(group, error);
    g_set_error(error, PRACTICE_ERROR, ERROR_USAGE,
                "CONSUMER_TRANSPORT must be redis, rabbitmq or kafka");
    return NULL;
}

void stream_close(struct stream *stream)
{
    stream->close(stream);
}

bool stream_next(struct stream *stream, struct entry *entry, GError **error)
{
    *entry = (struct entry){0};
    return stream->next(stream, entry, error);
}

bool stream_acknowledge(struct stream *stream, const struct entry *entry, GError **error)
{
    return stream->acknowledge(stream, entry, error);
}
