/* The broker's half of a connection's heartbeats. The broker is on real time and the service is
 * not, so each would take the other for dead. The broker is therefore told that there are none, and
 * the proxy does what it would do, on the services' clock. */
#pragma once

#include "wire/amqp/command.h"

struct amqp_pulse {
    int64_t timeout_us; /* 0 if the service wants no heartbeats. */
    int64_t heard_us, sent_us;
    bool took_command; /* Of the service, since the last tick. */
    size_t unread;     /* Bytes of the service's, at the last tick. */
};

/* Takes the time-out out of the service's tune-ok. */
void amqp_pulse_take_over(struct amqp_pulse *pulse, struct decoder *decoder,
                          struct amqp_command *tune_ok);
void amqp_pulse_tick(struct amqp_pulse *pulse, struct decoder *decoder, int64_t now_us,
                     bool paused);
