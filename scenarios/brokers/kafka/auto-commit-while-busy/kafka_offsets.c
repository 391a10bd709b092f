/* Wrong: leaves the offsets to librdkafka's defaults, which commit a record once it is polled. */
#include "consumer/kafka_offsets.h"

const char *const kafka_offsets_properties[] = {"auto.offset.reset", "earliest", NULL};

bool kafka_offsets_commit(G_GNUC_UNUSED rd_kafka_t *consumer,
                          G_GNUC_UNUSED const rd_kafka_message_t *record,
                          G_GNUC_UNUSED GError **error)
{
    return true;
}
