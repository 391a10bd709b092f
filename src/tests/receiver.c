#include "tests/receiver.h"

#include <arpa/inet.h>
#include <glib.h>
#include <microhttpd.h>
#include <stdbool.h>

/* Every string in these is interned. */
static GHashTable *statuses, *accepted, *keys;
static GMutex lock;

static const char *header(struct MHD_Connection *call, const char *name)
{
    return g_intern_string(MHD_lookup_connection_value(call, MHD_HEADER_KIND, name));
}

static unsigned record(struct MHD_Connection *call)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    const char *aggregate = header(call, "Practice-Aggregate");
    g_hash_table_add(keys, (char *)header(call, "Idempotency-Key"));
    const unsigned *status = g_hash_table_lookup(statuses, aggregate);
    if (status && *status != MHD_HTTP_OK)
        return *status;
    const char *before = g_hash_table_lookup(accepted, aggregate);
    g_autofree char *after =
        g_strconcat(before ? before : "", header(call, "Practice-Sequence"), " ", NULL);
    g_hash_table_insert(accepted, (char *)aggregate, (char *)g_intern_string(after));
    return MHD_HTTP_OK;
}

static enum MHD_Result on_call(G_GNUC_UNUSED void *unused, struct MHD_Connection *call,
                               G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *method,
                               G_GNUC_UNUSED const char *version, G_GNUC_UNUSED const char *piece,
                               size_t *piece_size, void **state)
{
    if (!*state || *piece_size > 0) {
        *state = call;
        *piece_size = 0;
        return MHD_YES;
    }
    struct MHD_Response *empty = MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT);
    enum MHD_Result result = MHD_queue_response(call, record(call), empty);
    MHD_destroy_response(empty);
    return result;
}

void receiver_start(void)
{
    statuses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    accepted = g_hash_table_new(NULL, NULL);
    keys = g_hash_table_new(NULL, NULL);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct MHD_Daemon *server =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, on_call, NULL,
                         MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_END);
    g_assert(server);
    g_autofree char *url = g_strdup_printf(
        "http://127.0.0.1:%d/", MHD_get_daemon_info(server, MHD_DAEMON_INFO_BIND_PORT)->port);
    g_setenv("RELAY_TRANSPORT", "webhook", true);
    g_setenv("WEBHOOK_URL", url, true);
    g_setenv("no_proxy", "127.0.0.1", true);
}

void receiver_answer(const char *aggregate, unsigned status)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    g_hash_table_insert(statuses, (char *)g_intern_string(aggregate),
                        g_memdup2(&status, sizeof status));
}

const char *receiver_accepted(const char *aggregate)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    const char *sequences = g_hash_table_lookup(accepted, g_intern_string(aggregate));
    return sequences ? sequences : "";
}

unsigned receiver_keys(void)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    return g_hash_table_size(keys);
}
