#include "consumer/kafka_offsets.h"

/* From the beginning, since the relay may have been at work before any consumer. */
const char *const kafka_offsets_properties[] = {"enable.auto.commit", "false", "auto.offset.reset",
                                                "earliest", NULL};

bool kafka_offsets_commit(rd_kafka_t *consumer, const rd_kafka_message_t *record, GError **error)
{
    return kafka_accepted(rd_kafka_commit_message(consumer, record, false), error);
}
