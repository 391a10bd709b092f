/* The Kafka transport: an idempotent producer, whose delivery reports are the confirmations. The
 * aggregate is the key, so its messages share a partition. */
#include "base/envelope.h"
#include "base/kafka.h"
#include "base/settings.h"
#include "relay/transport.h"

/* The library's own time-out comes first, unless a request is still on its way. */
#define DELIVERY_TIMEOUT_MS "10000"
enum { FLUSH_TIMEOUT_MS = 12000 };

struct kafka_transport {
    struct transport transport;
    rd_kafka_t *producer;
};

/* The broker refuses whole batches, so none of its errors shows that this message is at fault. */
static void on_report(G_GNUC_UNUSED rd_kafka_t *producer, const rd_kafka_message_t *report,
                      G_GNUC_UNUSED void *context)
{
    if (report->err)
        attempt_fail(report->_private, OUTCOME_DEFERRED, rd_kafka_err2str(report->err));
    else
        ((struct attempt *)report->_private)->outcome = OUTCOME_CONFIRMED;
}

static rd_kafka_t *open_producer(GError **error)
{
    /* A flush ends the lingering, so a wave is one batch. */
    rd_kafka_conf_t *configuration = kafka_configuration((const char *[]){
        "enable.idempotence", "true", "delivery.timeout.ms", DELIVERY_TIMEOUT_MS, "linger.ms",
        "1000", "compression.type", "lz4", "partitioner", "murmur2_random", NULL});
    rd_kafka_conf_set_dr_msg_cb(configuration, on_report);
    return kafka_client(RD_KAFKA_PRODUCER, configuration, error);
}

static void enqueue(rd_kafka_t *producer, struct attempt *attempt)
{
    const char *key = attempt->message.aggregate;
    g_autofree char *value = envelope_pack(&attempt->message);
    rd_kafka_resp_err_t code = rd_kafka_producev(
        producer, RD_KAFKA_V_TOPIC(settings()->stream), RD_KAFKA_V_KEY(key, strlen(key)),
        RD_KAFKA_V_VALUE(value, strlen(value)), RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY),
        RD_KAFKA_V_OPAQUE(attempt), RD_KAFKA_V_END);
    if (code)
        attempt_fail(attempt,
                     code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE ? OUTCOME_REFUSED
                                                                  : OUTCOME_DEFERRED,
                     rd_kafka_err2str(code));
}

static void send_wave(struct transport *transport, struct attempt **wave, size_t count,
                      G_GNUC_UNUSED gint64 deadline_ms)
{
    struct kafka_transport *self = (struct kafka_transport *)transport;
    g_autoptr(GError) error = NULL;
    if (!self->producer)
        self->producer = open_producer(&error);
    for (size_t i = 0; self->producer && i < count; i++)
        enqueue(self->producer, wave[i]);
    if (self->producer)
        kafka_accepted(rd_kafka_flush(self->producer, FLUSH_TIMEOUT_MS), &error);

    bool deferred = false;
    for (size_t i = 0; i < count; i++) {
        if (wave[i]->outcome == OUTCOME_UNTRIED)
            attempt_fail(wave[i], OUTCOME_DEFERRED, error ? error->message : "no report");
        deferred |= wave[i]->outcome == OUTCOME_DEFERRED;
    }
    /* Its error may have been fatal, and no report may come once the wave is gone. */
    if (deferred)
        g_clear_pointer(&self->producer, rd_kafka_destroy);
}

static void close_transport(struct transport *transport)
{
    g_clear_pointer(&((struct kafka_transport *)transport)->producer, rd_kafka_destroy);
    g_free(transport);
}

struct transport *kafka_transport_open(GError **error)
{
    if (!kafka_configured(error))
        return NULL;
    struct kafka_transport *self = g_new0(struct kafka_transport, 1);
    self->transport = (struct transport){.send = send_wave, .close = close_transport};
    return &self->transport;
}
