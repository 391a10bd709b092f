/* Who acknowledges a delivery: the consumer, once it has committed. */
#pragma once

#include "base/rabbitmq.h"

bool acks_subscribe(amqp_connection_state_t broker, amqp_bytes_t queue, GError **error);
bool acks_send(amqp_connection_state_t broker, uint64_t delivery_tag, GError **error);
