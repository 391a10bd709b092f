#include "wire/amqp/pulse.h"

void amqp_pulse_take_over(struct amqp_pulse *pulse, struct decoder *decoder,
                          struct amqp_command *tune_ok)
{
    amqp_connection_tune_ok_t *tuning = tune_ok->fields;
    pulse->timeout_us = tuning->heartbeat * SECOND_US;
    decoder->max_jump_us = pulse->timeout_us / 2;
    tuning->heartbeat = 0;
    amqp_command_rewrite(tune_ok, tune_ok->method, tuning);
}

/* RabbitMQ hangs up after two to three time-outs of silence. Ticks come at least every half of one,
 * so no gap between our own beats is longer than three quarters. */
void amqp_pulse_tick(struct amqp_pulse *pulse, struct decoder *decoder, int64_t now_us, bool paused)
{
    static const char beat[] = {AMQP_FRAME_HEARTBEAT, 0, 0, 0, 0, 0, 0, (char)AMQP_FRAME_END};
    if (pulse->timeout_us == 0)
        return;
    size_t unread = evbuffer_get_length(decoder->from_service);
    if (pulse->took_command || (unread != pulse->unread && !paused))
        pulse->heard_us = now_us;
    pulse->took_command = false;
    pulse->unread = unread;
    if (now_us - pulse->heard_us > 2 * pulse->timeout_us) {
        decoder->dropped = true;
        decoder->max_jump_us = 0;
    } else if (!paused && now_us - pulse->sent_us >= pulse->timeout_us / 4) {
        evbuffer_add(decoder->to_service, beat, sizeof beat);
        pulse->sent_us = now_us;
    }
}
