/* The stream of messages, as one member of a consumer group reads it. What is not acknowledged is
 * given out again. To add a broker, write the three functions, and add a row to stream.c. */
#pragma once

#include "base/message.h"

#include <glib.h>
#include <stdbool.h>

struct entry {
    const char *id;         /* The broker's own, which differs each time a message is published. */
    struct message message; /* A field that is missing or is not text is NULL. */
};

typedef struct stream {
    bool (*next)(struct stream *self, struct entry *entry, GError **error);
    bool (*acknowledge)(struct stream *self, const struct entry *entry, GError **error);
    void (*close)(struct stream *self);
} Stream;

/* On the broker that the settings name. After any failure, close it and open another. */
struct stream *stream_open(const char *group, GError **error);
struct stream *redis_stream_open(const char *group, GError **error);
struct stream *rabbitmq_stream_open(const char *group, GError **error);
struct stream *kafka_stream_open(const char *group, GError **error);

void stream_close(struct stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_close)

/* Waits a while for an entry, which is valid until the next call. Its id is NULL if none came. */
bool stream_next(struct stream *stream, struct entry *entry, GError **error);
bool stream_acknowledge(struct stream *stream, const struct entry *entry, GError **error);
