#include "api/api.h"

#include "api/routes.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/stop.h"

#include <microhttpd.h>
#include <netdb.h>
#include <pthread.h>
#include <unistd.h>

enum { MAX_CLIENTS = 512, IDLE_TIMEOUT_S = 60, DRAIN_TIMEOUT_S = 10 };

/* Each request in hand is a reader, so a stop waits for them all by becoming the writer. */
static pthread_rwlock_t in_hand = PTHREAD_RWLOCK_INITIALIZER;

static enum MHD_Result send_response(struct MHD_Connection *client, struct response response)
{
    struct MHD_Response *http = MHD_create_response_from_buffer_with_free_callback(
        strlen(response.body), response.body, g_free);
    MHD_add_response_header(http, "Content-Type", response.content_type);
    if (response.header)
        MHD_add_response_header(http, response.header, response.header_value);
    if (stop_requested())
        MHD_add_response_header(http, "Connection", "close");
    enum MHD_Result result = MHD_queue_response(client, response.status, http);
    MHD_destroy_response(http);
    return result;
}

static const char *header(struct MHD_Connection *client, const char *name)
{
    return MHD_lookup_connection_value(client, MHD_HEADER_KIND, name);
}

/* Called once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *pool, struct MHD_Connection *client, const char *path,
                                  const char *method, G_GNUC_UNUSED const char *version,
                                  const char *piece, size_t *piece_size, void **state)
{
    GString *body = *state;
    if (!body) {
        pthread_rwlock_rdlock(&in_hand);
        *state = g_string_new(NULL);
        return MHD_YES;
    }
    if (*piece_size > 0) {
        /* The excess is read and dropped: hanging up now could cost the client its 413. */
        if (body->len <= MAX_BODY_BYTES)
            g_string_append_len(body, piece, (gssize)*piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    const struct request request = {.method = method,
                                    .path = path,
                                    .authorization = header(client, "Authorization"),
                                    .idempotency_key = header(client, "Idempotency-Key"),
                                    .body = body};
    return send_response(client, routes_answer(pool, &request));
}

static void on_completed(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED struct MHD_Connection *client,
                         void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode reason)
{
    if (!*state)
        return;
    g_string_free(g_steal_pointer(state), true);
    pthread_rwlock_unlock(&in_hand);
}

static struct MHD_Daemon *start(struct pool *pool, GError **error)
{
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    struct addrinfo *address = NULL;
    if (getaddrinfo(settings()->listen_address, NUMBER(settings()->port), &hints, &address) != 0) {
        g_set_error(error, PRACTICE_ERROR, ERROR_USAGE, "LISTEN_ADDRESS must be an IP address");
        return NULL;
    }
    /* A thread for each client: a save that waits for a lock holds up nobody else. */
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     (address->ai_family == AF_INET6 ? MHD_USE_IPv6 : 0);
    struct MHD_Daemon *server = MHD_start_daemon(
        flags, 0, NULL, NULL, on_request, pool, MHD_OPTION_SOCK_ADDR, address->ai_addr,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_CONNECTION_LIMIT, MAX_CLIENTS,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S, MHD_OPTION_END);
    if (!server)
        g_set_error(error, PRACTICE_ERROR, ERROR_UNAVAILABLE, "cannot listen on %s port %d: %s",
                    settings()->listen_address, settings()->port, g_strerror(errno));
    freeaddrinfo(address);
    return server;
}

static void drain_and_stop(struct MHD_Daemon *server)
{
    int listener = MHD_quiesce_daemon(server);
    const struct timespec deadline = {.tv_sec = time(NULL) + DRAIN_TIMEOUT_S};
    if (pthread_rwlock_timedwrlock(&in_hand, &deadline) == 0)
        pthread_rwlock_unlock(&in_hand);
    MHD_stop_daemon(server);
    close(listener);
}

bool api_run(GError **error)
{
    struct pool *pool = pool_new();
    struct MHD_Daemon *server = start(pool, error);
    if (server) {
        while (!stop_requested())
            stop_or_input(NO_SOCKET, FOR_EVER);
        drain_and_stop(server);
    }
    pool_free(pool);
    return server != NULL;
}
