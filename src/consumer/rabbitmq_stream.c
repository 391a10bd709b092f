/* The stream on RabbitMQ: each group has a durable queue, bound to the stream's exchange. What is
 * not acknowledged is given out again when its holder's connection ends. */
#include "base/envelope.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/stop.h"
#include "consumer/rabbitmq_acks.h"
#include "consumer/stream.h"

enum { HEARTBEAT_S = 60, PREFETCH = 64 };

struct rabbitmq_stream {
    struct stream stream;
    amqp_connection_state_t broker;
    uint64_t delivery_tag; /* These three are of the last entry. */
    char *id;
    struct message message;
};

/* From version 4, a quorum queue by default drops a message that has been given out 20 times. */
static bool declare_queue(amqp_connection_state_t broker, amqp_bytes_t queue, GError **error)
{
    const bool passive = false, durable = true, exclusive = false, auto_delete = false;
    amqp_table_entry_t arguments[] = {
        {amqp_cstring_bytes("x-queue-type"),
         {AMQP_FIELD_KIND_UTF8, {.bytes = amqp_cstring_bytes(settings()->queue_type)}}},
        {amqp_cstring_bytes("x-delivery-limit"), {AMQP_FIELD_KIND_I32, {.i32 = G_MAXINT32}}},
    };
    amqp_table_t table = {g_str_equal(settings()->queue_type, "quorum") ? 2 : 1, arguments};
    return rabbitmq_answered(broker,
                             amqp_queue_declare(broker, RABBITMQ_CHANNEL, queue, passive, durable,
                                                exclusive, auto_delete, table),
                             error) &&
           rabbitmq_answered(broker,
                             amqp_queue_bind(broker, RABBITMQ_CHANNEL, queue,
                                             amqp_cstring_bytes(settings()->stream),
                                             amqp_empty_bytes, amqp_empty_table),
                             error);
}

static void forget_entry(struct rabbitmq_stream *self)
{
    g_clear_pointer(&self->id, g_free);
    envelope_clear(&self->message);
}

/* The wait is ours, so that a stop ends it. librabbitmq's own must not be zero, or it would never
 * notice missed heartbeats. */
static bool next_entry(struct stream *stream, struct entry *entry, GError **error)
{
    struct rabbitmq_stream *self = (struct rabbitmq_stream *)stream;
    forget_entry(self);
    amqp_maybe_release_buffers(self->broker);
    if (!amqp_frames_enqueued(self->broker) && !amqp_data_in_buffer(self->broker))
        stop_or_input(amqp_get_sockfd(self->broker), amqp_get_heartbeat(self->broker) * 1000 / 2);
    if (stop_requested())
        return true;
    amqp_envelope_t delivery;
    amqp_rpc_reply_t reply =
        amqp_consume_message(self->broker, &delivery, &(struct timeval){.tv_usec = 1}, 0);
    if (reply.reply_type == AMQP_RESPONSE_LIBRARY_EXCEPTION &&
        reply.library_error == AMQP_STATUS_TIMEOUT)
        return true;
    if (!rabbitmq_reply_is_ok(reply, error))
        return false;

    /* The broker has no name for a message that outlasts one delivery. */
    amqp_bytes_t body = delivery.message.body;
    self->id = g_compute_checksum_for_data(G_CHECKSUM_SHA256, body.bytes, body.len);
    self->message = envelope_open(body.bytes, body.len);
    self->delivery_tag = delivery.delivery_tag;
    amqp_destroy_envelope(&delivery);
    *entry = (struct entry){.id = self->id, .message = self->message};
    return true;
}

static bool acknowledge(struct stream *stream, G_GNUC_UNUSED const struct entry *entry,
                        GError **error)
{
    struct rabbitmq_stream *self = (struct rabbitmq_stream *)stream;
    return acks_send(self->broker, self->delivery_tag, error);
}

static void close_stream(struct stream *stream)
{
    struct rabbitmq_stream *self = (struct rabbitmq_stream *)stream;
    forget_entry(self);
    g_clear_pointer(&self->broker, amqp_destroy_connection);
    g_free(self);
}

struct stream *rabbitmq_stream_open(const char *group, GError **error)
{
    if (!g_str_equal(settings()->queue_type, "quorum") &&
        !g_str_equal(settings()->queue_type, "classic")) {
        g_set_error(error, PRACTICE_ERROR, ERROR_USAGE,
                    "AMQP_QUEUE_TYPE must be quorum or classic");
        return NULL;
    }
    struct rabbitmq_stream *self = g_new0(struct rabbitmq_stream, 1);
    self->stream =
        (struct stream){.next = next_entry, .acknowledge = acknowledge, .close = close_stream};
    g_autofree char *name = g_strjoin(".", settings()->stream, group, NULL);
    amqp_bytes_t queue = amqp_cstring_bytes(name);
    amqp_connection_state_t broker = self->broker = rabbitmq_connect(HEARTBEAT_S, error);
    if (broker && declare_queue(broker, queue, error) &&
        rabbitmq_answered(broker, amqp_basic_qos(broker, RABBITMQ_CHANNEL, 0, PREFETCH, false),
                          error) &&
        acks_subscribe(broker, queue, error))
        return &self->stream;
    close_stream(&self->stream);
    return NULL;
}
