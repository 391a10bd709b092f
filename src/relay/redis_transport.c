/* The Redis Streams transport: a wave is one pipeline of XADDs, and an entry's id in the answer is
 * the confirmation. Redis refuses only for reasons of its own, so nothing is ever parked. */
#include "base/redis.h"
#include "base/settings.h"
#include "relay/transport.h"

struct redis_transport {
    struct transport transport;
    redisContext *redis;
};

static bool exchange(redisContext *redis, struct attempt **wave, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        const struct message *message = &wave[i]->message;
        redisAppendCommand(redis, "XADD %s * id %s aggregate %s sequence %s payload %s",
                           settings()->stream, message->id, message->aggregate, message->sequence,
                           message->payload);
    }
    if (!redis_flush(redis, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        g_autoptr(redisReply) answer = redis_answer(redis, error);
        if (!answer)
            return false;
        if (answer->type == REDIS_REPLY_ERROR)
            attempt_fail(wave[i], OUTCOME_DEFERRED, answer->str);
        else
            wave[i]->outcome = OUTCOME_CONFIRMED;
    }
    return true;
}

static void send_wave(struct transport *transport, struct attempt **wave, size_t count,
                      G_GNUC_UNUSED gint64 deadline_ms)
{
    struct redis_transport *self = (struct redis_transport *)transport;
    g_autoptr(GError) error = NULL;
    if (!self->redis)
        self->redis = redis_connect(&error);
    if (self->redis && exchange(self->redis, wave, count, &error))
        return;

    g_clear_pointer(&self->redis, redisFree);
    attempts_defer_untried(wave, count, error->message);
}

static void close_transport(struct transport *transport)
{
    redisFree(((struct redis_transport *)transport)->redis);
    g_free(transport);
}

struct transport *redis_transport_open(GError **error)
{
    if (!redis_configured(error))
        return NULL;
    struct redis_transport *self = g_new0(struct redis_transport, 1);
    self->transport = (struct transport){.send = send_wave, .close = close_transport};
    return &self->transport;
}
