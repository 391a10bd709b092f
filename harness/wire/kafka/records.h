/* Record batches: what a Produce carries, and a Fetch brings back. */
#pragma once

#include "wire/kafka/codec.h"

/* Its bytes last only while it is being visited. A null key or value has no address. */
struct kafka_record {
    int64_t offset, timestamp_ms;
    struct cursor key, value, headers;
    struct cursor content; /* Those three as they are encoded, which is all that a copy needs. */
};

struct kafka_reading {
    int64_t from_offset;   /* A fetch brings whole batches, and so earlier records too. */
    const json_t *aborted; /* A fetch's AbortedTransactions, whose records a client drops. */
    void (*visit)(const struct kafka_record *record, void *context);
    void *context;
    int64_t next_offset; /* Is told where the last whole batch ended. */
};

/* Visits what a client would hand to its program. False if a batch is not understood. */
bool kafka_read_records(struct cursor batches, struct kafka_reading *reading);

/* Finds the key, value and headers in its content. */
bool kafka_record_open(struct kafka_record *record);
json_t *kafka_record_headers(const struct kafka_record *record);

/* `headers` is an object of strings, or NULL. */
GString *kafka_record_content(const char *key, struct cursor value, json_t *headers);

/* A batch of one record, as a member of a message. */
json_t *kafka_batch(struct cursor content, int64_t timestamp_ms);
