/* Wrong: a message counts as published once it is written to the socket. */
#include "base/redis.h"
#include "relay/transport.h"

static redisContext *redis;

static void send_wave(G_GNUC_UNUSED struct transport *self, struct attempt **wave, size_t count,
                      G_GNUC_UNUSED gint64 deadline_ms)
{
    if (!redis)
        redis = redis_connect(NULL);
    for (size_t i = 0; i < count; i++) {
        const struct message *message = &wave[i]->message;
        if (redis)
            redisAppendCommand(redis, "XADD plans * id %s aggregate %s sequence %s payload %s",
                               message->id, message->aggregate, message->sequence,
                               message->payload);
        if (redis && redis_flush(redis, NULL)) {
            wave[i]->outcome = OUTCOME_CONFIRMED;
        } else {
            attempt_fail(wave[i], OUTCOME_DEFERRED, "no connection");
            g_clear_pointer(&redis, redisFree);
        }
    }
}

static void close_transport(G_GNUC_UNUSED struct transport *self)
{
    g_clear_pointer(&redis, redisFree);
}

struct transport *redis_transport_open(G_GNUC_UNUSED GError **error)
{
    static struct transport transport = {.send = send_wave, .close = close_transport};
    return &transport;
}
