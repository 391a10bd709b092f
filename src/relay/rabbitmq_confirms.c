#include "relay/rabbitmq_confirms.h"

#include "base/clock.h"

bool confirms_request(amqp_connection_state_t broker, GError **error)
{
    return rabbitmq_answered(broker, amqp_confirm_select(broker, RABBITMQ_CHANNEL), error);
}

struct wave {
    struct attempt **attempts;
    size_t count, unanswered;
    uint64_t first_number;
};

static void answer(struct wave *wave, uint64_t number, bool and_earlier, bool accepted)
{
    for (uint64_t i = and_earlier ? 0 : number - wave->first_number;
         i < wave->count && wave->first_number + i <= number; i++) {
        if (wave->attempts[i]->outcome != OUTCOME_UNTRIED)
            continue;
        wave->unanswered--;
        if (accepted)
            wave->attempts[i]->outcome = OUTCOME_CONFIRMED;
        else
            attempt_fail(wave->attempts[i], OUTCOME_DEFERRED, "RabbitMQ refused it");
    }
}

/* A message that no queue takes comes back, and is then confirmed all the same. */
static bool take_back(amqp_connection_state_t broker, struct wave *wave, GError **error)
{
    amqp_message_t message;
    if (!rabbitmq_reply_is_ok(amqp_read_message(broker, RABBITMQ_CHANNEL, &message, 0), error))
        return false;
    g_autofree char *id =
        g_strndup(message.properties.message_id.bytes, message.properties.message_id.len);
    amqp_destroy_message(&message);
    for (size_t i = 0; i < wave->count; i++)
        if (wave->attempts[i]->outcome == OUTCOME_UNTRIED &&
            g_str_equal(wave->attempts[i]->message.id, id)) {
            attempt_fail(wave->attempts[i], OUTCOME_DEFERRED, "no consumer has made its queue yet");
            wave->unanswered--;
        }
    return true;
}

static bool hear(amqp_connection_state_t broker, struct wave *wave, amqp_method_t method,
                 GError **error)
{
    const amqp_basic_ack_t *ack = method.decoded;
    const amqp_basic_nack_t *nack = method.decoded;
    if (method.id == AMQP_BASIC_ACK_METHOD)
        answer(wave, ack->delivery_tag, ack->multiple, true);
    else if (method.id == AMQP_BASIC_NACK_METHOD)
        answer(wave, nack->delivery_tag, nack->multiple, false);
    else if (method.id == AMQP_BASIC_RETURN_METHOD)
        return take_back(broker, wave, error);
    else
        return rabbitmq_unexpected(method, error);
    return true;
}

bool confirms_await(amqp_connection_state_t broker, struct attempt **attempts, size_t count,
                    uint64_t first_number, GError **error)
{
    struct wave wave = {attempts, count, count, first_number};
    gint64 deadline_ms = clock_ms() + RABBITMQ_TIMEOUT_MS;
    while (wave.unanswered > 0) {
        amqp_maybe_release_buffers(broker);
        long left_ms = clock_ms_until(deadline_ms);
        struct timeval left = {left_ms / 1000, left_ms % 1000 * 1000};
        amqp_frame_t frame;
        if (!rabbitmq_status_is_ok(amqp_simple_wait_frame_noblock(broker, &frame, &left), error) ||
            !hear(broker, &wave, frame.payload.method, error))
            return false;
    }
    return true;
}
