/* A Redis stream and its consumer group. An entry that is not acknowledged within the lease is
 * given out again, whether its holder is dead or only slow. */
#include "base/clock.h"
#include "base/redis.h"
#include "base/settings.h"
#include "base/stop.h"
#include "consumer/stream.h"

enum { ENTRIES_PER_READ = 64 };

/* Leases go by idle time, not by owner. So all members share a name, and dead ones leave none. */
static const char member[] = "practice";
static const char beginning[] = "0-0";

struct redis_stream {
    struct stream stream;
    redisContext *redis;
    const char *group;
    redisReply *answer;        /* The last read. */
    const redisReply *entries; /* Within it. */
    size_t next;
    gint64 reclaim_at_ms;
    char reclaim_from[48];
};

/* From the beginning, since the relay may have been at work before any consumer. */
static bool create_group(struct redis_stream *stream, GError **error)
{
    redisAppendCommand(stream->redis, "XGROUP CREATE %s %s 0 MKSTREAM", settings()->stream,
                       stream->group);
    g_autoptr(redisReply) answer =
        redis_flush(stream->redis, error) ? redis_answer(stream->redis, error) : NULL;
    return (answer && g_str_has_prefix(answer->str, "BUSYGROUP")) || redis_accepted(answer, error);
}

static bool reclaim(struct redis_stream *stream, GError **error)
{
    int lease_ms = settings()->lease_s * 1000;
    redisAppendCommand(stream->redis, "XAUTOCLAIM %s %s %s %d %s COUNT %d", settings()->stream,
                       stream->group, member, lease_ms, stream->reclaim_from, ENTRIES_PER_READ);
    if (!redis_flush(stream->redis, error))
        return false;
    const redisReply *answer = stream->answer = redis_answer(stream->redis, error);
    if (!answer)
        return false;
    if (answer->type == REDIS_REPLY_ERROR && g_str_has_prefix(answer->str, "NOGROUP"))
        return create_group(stream, error);
    if (!redis_accepted(answer, error))
        return false;

    g_strlcpy(stream->reclaim_from, answer->element[0]->str, sizeof stream->reclaim_from);
    if (g_str_equal(stream->reclaim_from, beginning))
        stream->reclaim_at_ms = clock_ms() + lease_ms / 2;
    stream->entries = answer->element[1];
    return true;
}

static bool read_new(struct redis_stream *stream, int block_ms, GError **error)
{
    redisAppendCommand(stream->redis, "XREADGROUP GROUP %s %s COUNT %d BLOCK %d STREAMS %s >",
                       stream->group, member, ENTRIES_PER_READ, block_ms, settings()->stream);
    if (!redis_flush(stream->redis, error))
        return false;
    stop_or_input(stream->redis->fd, block_ms + REDIS_TIMEOUT_MS);
    if (stop_requested())
        return true;
    const redisReply *answer = stream->answer = redis_answer(stream->redis, error);
    if (!redis_accepted(answer, error))
        return false;
    if (answer->elements > 0)
        stream->entries = answer->element[0]->element[1];
    return true;
}

static bool refill(struct redis_stream *stream, GError **error)
{
    g_clear_pointer(&stream->answer, freeReplyObject);
    stream->entries = NULL;
    stream->next = 0;
    int block_ms = clock_ms_until(stream->reclaim_at_ms);
    return block_ms > 0 ? read_new(stream, block_ms, error) : reclaim(stream, error);
}

static bool has_entry(const struct redis_stream *stream)
{
    return stream->entries && stream->next < stream->entries->elements;
}

static const char *text_field(const redisReply *fields, const char *name)
{
    const redisReply *value = redis_field(fields, name);
    return value && g_utf8_validate_len(value->str, value->len, NULL) ? value->str : NULL;
}

static bool next_entry(struct stream *self, struct entry *entry, GError **error)
{
    struct redis_stream *stream = (struct redis_stream *)self;
    if (!has_entry(stream) && !refill(stream, error))
        return false;
    if (!has_entry(stream))
        return true;

    const redisReply *next = stream->entries->element[stream->next++];
    const redisReply *fields = next->element[1];
    *entry = (struct entry){.id = next->element[0]->str,
                            .message = {.id = text_field(fields, "id"),
                                        .aggregate = text_field(fields, "aggregate"),
                                        .sequence = text_field(fields, "sequence"),
                                        .payload = text_field(fields, "payload")}};
    return true;
}

static bool acknowledge(struct stream *self, const struct entry *entry, GError **error)
{
    struct redis_stream *stream = (struct redis_stream *)self;
    g_autoptr(redisReply) answer = redis_call(stream->redis, error, "XACK %s %s %s",
                                              settings()->stream, stream->group, entry->id);
    return answer != NULL;
}

static void close_stream(struct stream *self)
{
    struct redis_stream *stream = (struct redis_stream *)self;
    freeReplyObject(stream->answer);
    redisFree(stream->redis);
    g_free(stream);
}

struct stream *redis_stream_open(const char *group, GError **error)
{
    redisContext *redis = redis_connect(error);
    if (!redis)
        return NULL;
    struct redis_stream *stream = g_new(struct redis_stream, 1);
    *stream = (struct redis_stream){{next_entry, acknowledge, close_stream}, redis, .group = group};
    g_strlcpy(stream->reclaim_from, beginning, sizeof stream->reclaim_from);
    return &stream->stream;
}
