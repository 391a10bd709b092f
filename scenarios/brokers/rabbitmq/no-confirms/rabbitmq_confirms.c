/* Wrong: a message counts as published once librabbitmq has written it to the socket. */
#include "relay/rabbitmq_confirms.h"

bool confirms_request(G_GNUC_UNUSED amqp_connection_state_t broker, G_GNUC_UNUSED GError **error)
{
    return true;
}

bool confirms_await(G_GNUC_UNUSED amqp_connection_state_t broker, struct attempt **wave,
                    size_t count, G_GNUC_UNUSED uint64_t first_number, G_GNUC_UNUSED GError **error)
{
    for (size_t i = 0; i < count; i++)
        wave[i]->outcome = OUTCOME_CONFIRMED;
    return true;
}
