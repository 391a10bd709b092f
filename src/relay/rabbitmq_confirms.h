/* Publisher confirms: a message is published only when RabbitMQ says that its queues have it. */
#pragma once

#include "base/rabbitmq.h"
#include "relay/batch.h"

bool confirms_request(amqp_connection_state_t broker, GError **error);

/* Sets the outcomes of a wave that has been sent. The broker numbers a channel's messages from 1.
 */
bool confirms_await(amqp_connection_state_t broker, struct attempt **wave, size_t count,
                    uint64_t first_number, GError **error);
