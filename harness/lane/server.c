#include "lane/server.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define MAX_START_US (2 * MINUTE_US)

static const struct server_kind *const kinds[] = {&postgres_kind, &redis_kind};

static bool make_folder(struct server *server, GError **error)
{
    if (strlen(server->socket) >= sizeof((struct sockaddr_un){0}.sun_path))
        return FAIL(error, "the socket path %s is too long; set TMPDIR to a shorter folder",
                    server->socket);
    if ((mkdir(server->folder, 0700) != 0 && errno != EEXIST) ||
        lchown(server->folder, server->lane->server_user, (gid_t)-1) != 0)
        return FAIL(error, "cannot make %s: %s", server->folder, g_strerror(errno));
    return true;
}

struct server *server_open(struct lane *lane, const struct server_spec *spec, GError **error)
{
    const struct server_kind *kind = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i]->name, spec->name))
            kind = kinds[i];
    g_assert(kind);
    struct server *server = g_malloc0(kind->size);
    *server = (struct server){.kind = kind, .spec = spec, .lane = lane};
    party_init(&server->party, lane, kind->name, ROLE_SERVER);
    server->folder = g_build_filename(lane->folder, kind->name, NULL);
    server->socket = g_build_filename(server->folder, kind->socket_name, NULL);
    if (make_folder(server, error) && kind->create(server, error) && server_start(server, error))
        return server;
    server_close(server);
    return NULL;
}

void server_close(struct server *server)
{
    server_kill(server);
    server->kind->destroy(server);
    party_clear(&server->party, server->lane);
    g_free(server->folder);
    g_free(server->socket);
    g_free(server);
}

bool server_start(struct server *server, GError **error)
{
    struct lane *lane = server->lane;
    if (!server->kind->launch(server, error))
        return false;
    int64_t give_up_us = g_get_monotonic_time() + MAX_START_US;
    while (lane_await_quiet(lane, 100 * MILLISECOND_US), !server->kind->connect(server)) {
        tree_refresh(&lane->tree);
        if (!lane_goes_on(lane, error))
            return false;
        if (server->party.exited || g_get_monotonic_time() > give_up_us)
            return party_blame(&server->party, error, "%s did not start", server->kind->name);
    }
    lane_await_quiet(lane, 100 * MILLISECOND_US);
    tree_mark_residents(&lane->tree, &server->party);
    return true;
}

void server_kill(struct server *server)
{
    tree_kill(&server->lane->tree, &server->party);
    server->kind->disconnect(server);
    server->needs_cold_reset = true;
}

bool server_reset(struct server *server, bool cold, GError **error)
{
    server->absences = 0;
    if (!cold && !server->needs_cold_reset && server->kind->reset_warm(server))
        return true;
    server_kill(server);
    party_clear_log(&server->party);
    if (!server->kind->reset_cold(server, error))
        return false;
    server->needs_cold_reset = false;
    return true;
}

bool server_survives(const struct server *server, GError **error)
{
    if (server->absences > 0 || !server->party.exited)
        return true;
    g_autofree char *fate = party_fate(&server->party);
    return party_blame(&server->party, error, "%s %s", server->kind->name, fate);
}
