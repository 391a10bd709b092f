/* Wrong: the broker takes a message for acknowledged as soon as it has sent it. */
#include "consumer/rabbitmq_acks.h"

bool acks_subscribe(amqp_connection_state_t broker, amqp_bytes_t queue, GError **error)
{
    const bool no_local = false, auto_ack = true, exclusive = false;
    return rabbitmq_answered(broker,
                             amqp_basic_consume(broker, RABBITMQ_CHANNEL, queue, amqp_empty_bytes,
                                                no_local, auto_ack, exclusive, amqp_empty_table),
                             error);
}

bool acks_send(G_GNUC_UNUSED amqp_connection_state_t broker, G_GNUC_UNUSED uint64_t delivery_tag,
               G_GNUC_UNUSED GError **error)
{
    return true;
}
