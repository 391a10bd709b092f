/* The RabbitMQ transport: a wave is published at once, and then its confirms are awaited. The
 * broker refuses only for reasons of its own, so nothing is ever parked. */
#include "base/clock.h"
#include "base/envelope.h"
#include "base/settings.h"
#include "relay/rabbitmq_confirms.h"
#include "relay/transport.h"

/* Twice this bounds a write to a broker that has stopped reading. */
enum { HEARTBEAT_S = 15 };

struct rabbitmq_transport {
    struct transport transport;
    amqp_connection_state_t broker;
    uint64_t published; /* On this connection. */
    gint64 used_at_ms;
};

/* Nothing sends heartbeats while the relay is idle, so the broker may have hung up. */
static bool stay_connected(struct rabbitmq_transport *self, GError **error)
{
    if (clock_ms() - self->used_at_ms > (gint64)HEARTBEAT_S * 1000)
        g_clear_pointer(&self->broker, amqp_destroy_connection);
    self->used_at_ms = clock_ms();
    if (self->broker)
        return true;
    self->published = 0;
    self->broker = rabbitmq_connect(HEARTBEAT_S, error);
    return self->broker && confirms_request(self->broker, error);
}

static bool publish(amqp_connection_state_t broker, const struct message *message, GError **error)
{
    const bool mandatory = true, immediate = false;
    amqp_basic_properties_t properties = {
        ._flags = AMQP_BASIC_CONTENT_TYPE_FLAG | AMQP_BASIC_DELIVERY_MODE_FLAG |
                  AMQP_BASIC_MESSAGE_ID_FLAG,
        .content_type = amqp_cstring_bytes("application/json"),
        .delivery_mode = AMQP_DELIVERY_PERSISTENT,
        .message_id = amqp_cstring_bytes(message->id),
    };
    amqp_bytes_t stream = amqp_cstring_bytes(settings()->stream);
    g_autofree char *body = envelope_pack(message);
    return rabbitmq_status_is_ok(amqp_basic_publish(broker, RABBITMQ_CHANNEL, stream, stream,
                                                    mandatory, immediate, &properties,
                                                    amqp_cstring_bytes(body)),
                                 error);
}

static bool exchange(struct rabbitmq_transport *self, struct attempt **wave, size_t count,
                     GError **error)
{
    uint64_t first_number = self->published + 1;
    for (size_t i = 0; i < count; i++, self->published++)
        if (!publish(self->broker, &wave[i]->message, error))
            return false;
    return confirms_await(self->broker, wave, count, first_number, error);
}

static void send_wave(struct transport *transport, struct attempt **wave, size_t count,
                      G_GNUC_UNUSED gint64 deadline_ms)
{
    struct rabbitmq_transport *self = (struct rabbitmq_transport *)transport;
    g_autoptr(GError) error = NULL;
    if (stay_connected(self, &error) && exchange(self, wave, count, &error))
        return;
    g_clear_pointer(&self->broker, amqp_destroy_connection);
    attempts_defer_untried(wave, count, error->message);
}

static void close_transport(struct transport *transport)
{
    g_clear_pointer(&((struct rabbitmq_transport *)transport)->broker, amqp_destroy_connection);
    g_free(transport);
}

struct transport *rabbitmq_transport_open(GError **error)
{
    if (!rabbitmq_configured(error))
        return NULL;
    struct rabbitmq_transport *self = g_new0(struct rabbitmq_transport, 1);
    self->transport = (struct transport){.send = send_wave, .close = close_transport};
    return &self->transport;
}
