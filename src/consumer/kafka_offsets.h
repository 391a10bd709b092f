/* When a Kafka consumer's offsets are committed: one at a time, by us, after the work. */
#pragma once

#include "base/kafka.h"

extern const char *const kafka_offsets_properties[];

bool kafka_offsets_commit(rd_kafka_t *consumer, const rd_kafka_message_t *record, GError **error);
