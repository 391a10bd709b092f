#include "consumer/rabbitmq_acks.h"

bool acks_subscribe(amqp_connection_state_t broker, amqp_bytes_t queue, GError **error)
{
    const bool no_local = false, auto_ack = false, exclusive = false;
    return rabbitmq_answered(broker,
                             amqp_basic_consume(broker, RABBITMQ_CHANNEL, queue, amqp_empty_bytes,
                                                no_local, auto_ack, exclusive, amqp_empty_table),
                             error);
}

bool acks_send(amqp_connection_state_t broker, uint64_t delivery_tag, GError **error)
{
    return rabbitmq_status_is_ok(amqp_basic_ack(broker, RABBITMQ_CHANNEL, delivery_tag, false),
                                 error);
}
