/* A Kafka topic and its consumer group. Whoever is given a partition, after a restart or in a
 * rebalance, begins at its last committed offset. */
#include "base/envelope.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/stop.h"
#include "consumer/kafka_offsets.h"
#include "consumer/stream.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A member that does not poll for five minutes leaves its group. */
enum { LONGEST_WAIT_MS = 60000 };

struct kafka_stream {
    struct stream stream;
    rd_kafka_t *consumer;
    rd_kafka_queue_t *queue;
    int bell; /* The library rings it when its queue is no longer empty. */
    rd_kafka_message_t *record;
    struct message message;
    char id[32];
};

static void drop_record(struct kafka_stream *stream)
{
    g_clear_pointer(&stream->record, rd_kafka_message_destroy);
    envelope_clear(&stream->message);
}

static bool next_entry(struct stream *self, struct entry *entry, GError **error)
{
    struct kafka_stream *stream = (struct kafka_stream *)self;
    drop_record(stream);
    eventfd_read(stream->bell, &(eventfd_t){0});
    const rd_kafka_message_t *record = stream->record = rd_kafka_consumer_poll(stream->consumer, 0);
    if (!record && rd_kafka_queue_length(stream->queue) == 0)
        stop_or_input(stream->bell, LONGEST_WAIT_MS);
    if (!record || !kafka_accepted(record->err, error))
        return !record;
    g_snprintf(stream->id, sizeof stream->id, "%d:%" G_GINT64_FORMAT, record->partition,
               record->offset);
    stream->message = envelope_open(record->payload, record->len);
    *entry = (struct entry){stream->id, stream->message};
    return true;
}

static bool acknowledge(struct stream *self, G_GNUC_UNUSED const struct entry *entry,
                        GError **error)
{
    struct kafka_stream *stream = (struct kafka_stream *)self;
    return kafka_offsets_commit(stream->consumer, stream->record, error);
}

static void close_stream(struct stream *self)
{
    struct kafka_stream *stream = (struct kafka_stream *)self;
    drop_record(stream);
    g_clear_pointer(&stream->queue, rd_kafka_queue_destroy);
    g_clear_pointer(&stream->consumer, rd_kafka_destroy); /* It leaves the group first. */
    close(stream->bell);
    g_free(stream);
}

static bool subscribe(struct kafka_stream *stream, const char *group, GError **error)
{
    static const eventfd_t ring = 1;
    rd_kafka_conf_t *configuration = kafka_configuration(
        (const char *[]){"group.id", group, "allow.auto.create.topics", "true", NULL});
    kafka_configure(configuration, kafka_offsets_properties);
    if (!(stream->consumer = kafka_client(RD_KAFKA_CONSUMER, configuration, error)))
        return false;
    rd_kafka_poll_set_consumer(stream->consumer);
    stream->queue = rd_kafka_queue_get_consumer(stream->consumer);
    rd_kafka_queue_io_event_enable(stream->queue, stream->bell, &ring, sizeof ring);

    rd_kafka_topic_partition_list_t *topics = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(topics, settings()->stream, RD_KAFKA_PARTITION_UA);
    rd_kafka_resp_err_t code = rd_kafka_subscribe(stream->consumer, topics);
    rd_kafka_topic_partition_list_destroy(topics);
    return kafka_accepted(code, error);
}

struct stream *kafka_stream_open(const char *group, GError **error)
{
    if (!kafka_configured(error))
        return NULL;
    int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0) {
        (void)fail(error, ERROR_UNAVAILABLE, "eventfd: %s", g_strerror(errno));
        return NULL;
    }
    struct kafka_stream *stream = g_new(struct kafka_stream, 1);
    *stream = (struct kafka_stream){{next_entry, acknowledge, close_stream}, .bell = bell};
    if (subscribe(stream, group, error))
        return &stream->stream;
    close_stream(&stream->stream);
    return NULL;
}
