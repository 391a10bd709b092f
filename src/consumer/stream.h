/* The stream, as one member of a Redis consumer group reads it. An entry that is not acknowledged
 * within the lease is given out again, whether its holder is dead or only slow. */
#pragma once

#include "base/message.h"
#include "base/redis.h"

struct entry {
    const char *id;         /* Redis's own, which differs each time a message is published. */
    struct message message; /* A field that is missing or is not text is NULL. */
};

typedef struct stream {
    redisContext *redis;
    const char *group;
    redisReply *answer;        /* The last read. */
    const redisReply *entries; /* Within it. */
    size_t next;
    gint64 reclaim_at_ms;
    char reclaim_from[48];
} Stream;

bool stream_open(struct stream *stream, const char *group, GError **error);
void stream_clear(struct stream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_clear)

/* Waits a while for an entry, which is valid until the next call. Its id is NULL if none came. */
bool stream_next(struct stream *stream, struct entry *entry, GError **error);
bool stream_acknowledge(struct stream *stream, const struct entry *entry, GError **error);
