#include "relay/transport.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/stop.h"

/* With a last attempt's time-out, well within the 60 s for which db_begin keeps our locks. */
enum { PUBLISH_BUDGET_MS = 15000 };

static const struct {
    const char *name;
    struct transport *(*open)(GError **error);
} transports[] = {
    {"redis", redis_transport_open},
    {"rabbitmq", rabbitmq_transport_open},
    {"kafka", kafka_transport_open},
    {"webhook", webhook_transport_open},
};

struct transport *transport_open(GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(transports); i++)
        if (g_str_equal(settings()->transport, transports[i].name))
            return transports[i].open(error);
    g_set_error(error, PRACTICE_ERROR, ERROR_USAGE,
                "RELAY_TRANSPORT must be redis, rabbitmq, kafka or webhook");
    return NULL;
}

void transport_close(struct transport *transport)
{
    transport->close(transport);
}

/* Fills `wave` with each aggregate's first attempt, and maps every attempt to its follower. */
static void line_up(struct batch *batch, GPtrArray *wave, GHashTable *followers)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < batch->count; i++) {
        struct attempt *attempt = &batch->attempts[i];
        struct attempt *previous = g_hash_table_lookup(latest, attempt->message.aggregate);
        if (previous)
            g_hash_table_insert(followers, previous, attempt);
        else
            g_ptr_array_add(wave, attempt);
        g_hash_table_insert(latest, (char *)attempt->message.aggregate, attempt);
    }
}

/* In waves, because even one pipeline can refuse a message and then accept the next. */
void transport_publish(struct transport *transport, struct batch *batch)
{
    g_autoptr(GPtrArray) first_wave = g_ptr_array_new();
    g_autoptr(GHashTable) followers = g_hash_table_new(NULL, NULL);
    line_up(batch, first_wave, followers);

    struct attempt **wave = (struct attempt **)first_wave->pdata;
    size_t count = first_wave->len;
    gint64 deadline_ms = clock_ms() + PUBLISH_BUDGET_MS;
    while (count > 0 && clock_ms() < deadline_ms && !stop_requested()) {
        transport->send(transport, wave, count, deadline_ms);
        size_t sent = count;
        count = 0;
        for (size_t i = 0; i < sent; i++) {
            struct attempt *follower = g_hash_table_lookup(followers, wave[i]);
            if (follower && wave[i]->outcome == OUTCOME_CONFIRMED)
                wave[count++] = follower;
        }
    }
}
