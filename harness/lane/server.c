#include "lane/server.h"

#include "wire/socket.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define MAX_START_US (2 * MINUTE_US)
#define LOOK_US (100 * MILLISECOND_US)

static const struct server_kind *const kinds[] = {&postgres_kind, &redis_kind, &rabbitmq_kind,
                                                  &kafka_kind};

static bool choose_address(struct server *server, GError **error)
{
    if (!server->kind->socket_name)
        return (server->port = socket_claim_port(&server->port_claim)) > 0 ||
               FAIL(error, "cannot find a free port for %s: %s", server->kind->name,
                    g_strerror(errno));
    server->socket = g_build_filename(server->folder, server->kind->socket_name, NULL);
    return strlen(server->socket) < sizeof((struct sockaddr_un){0}.sun_path) ||
           FAIL(error, "the socket path %s is too long; set TMPDIR to a shorter folder",
                server->socket);
}

static bool make_folder(struct server *server, GError **error)
{
    if ((mkdir(server->folder, 0700) != 0 && errno != EEXIST) ||
        lchown(server->folder, (uid_t)-1, server->lane->server_group) != 0 ||
        chmod(server->folder, server->lane->server_user == geteuid() ? 0700 : 0770) != 0)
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
    *server = (struct server){.kind = kind, .spec = spec, .lane = lane, .port_claim = -1};
    party_init(&server->party, lane, kind->name, ROLE_SERVER);
    server->folder = g_build_filename(lane->folder, kind->name, NULL);
    if (choose_address(server, error) && make_folder(server, error) &&
        kind->create(server, error) && server_start(server, error) &&
        (!kind->furnish || kind->furnish(server, error)))
        return server;
    server_close(server);
    return NULL;
}

void server_close(struct server *server)
{
    server_kill(server);
    server->kind->destroy(server);
    party_clear(&server->party, server->lane);
    if (server->port_claim >= 0)
        close(server->port_claim);
    g_free(server->folder);
    g_free(server->socket);
    g_free(server);
}

bool server_begin_start(struct server *server, GError **error)
{
    server->launched_us = g_get_monotonic_time();
    return server->party.starting = server->kind->launch(server, error);
}

bool server_continue_start(struct server *server, GError **error)
{
    struct lane *lane = server->lane;
    server->party.starting = !server->kind->connect(server);
    if (!server->party.starting) {
        lane_await_quiet(lane, LOOK_US);
        tree_mark_residents(&lane->tree, &server->party);
        return true;
    }
    tree_refresh(&lane->tree);
    if (!lane_goes_on(lane, error))
        return false;
    return (!server->party.exited && g_get_monotonic_time() - server->launched_us < MAX_START_US) ||
           party_blame(&server->party, error, "%s did not start", server->kind->name);
}

bool server_start(struct server *server, GError **error)
{
    if (!server_begin_start(server, error))
        return false;
    do {
        server->party.starting = false; /* It is ready soonest when it first falls asleep. */
        if (server->kind->real_time)
            lane_await_event(server->lane, LOOK_US);
        else
            lane_await_quiet(server->lane, LOOK_US);
        if (!server_continue_start(server, error))
            return false;
    } while (server->party.starting);
    return true;
}

void server_kill(struct server *server)
{
    tree_kill(&server->lane->tree, &server->party);
    server->kind->disconnect(server);
    server->party.starting = false;
    server->needs_cold_reset = true;
}

bool server_is_up(const struct server *server)
{
    return server->absences == 0 && !server->party.starting;
}

static bool reset_running(struct server *server, bool cold, GError **error)
{
    bool is_down = !server_is_up(server) || server->party.exited;
    server->absences = 0;
    server->timer.left_us = server->timer_waited_us = server->timer_outrun_us = 0;
    party_clear_log(&server->party);
    if (is_down)
        server_kill(server);
    if (is_down && !server_start(server, error))
        return false;
    return (!cold && server->kind->reset_warm(server)) || server->kind->reset_cold(server, error);
}

bool server_reset(struct server *server, bool cold, GError **error)
{
    party_clear_log(&server->party);
    if (server->kind->real_time)
        return reset_running(server, cold, error);
    server->absences = 0;
    if (!cold && !server->needs_cold_reset && server->kind->reset_warm(server))
        return true;
    server_kill(server);
    if (!server->kind->reset_cold(server, error))
        return false;
    server->needs_cold_reset = false;
    return true;
}

bool server_survives(const struct server *server, GError **error)
{
    if (!server_is_up(server) || !server->party.exited)
        return true;
    g_autofree char *fate = party_fate(&server->party);
    return party_blame(&server->party, error, "%s %s", server->kind->name, fate);
}
