/* A replica's ports, and the environment that points its program at them. */
#include "trial/rig.h"

#include "scenario/env_file.h"
#include "trial/files.h"
#include "wire/socket.h"

#include <errno.h>
#include <unistd.h>

static void route_free(void *route)
{
    route_close(route);
    g_free(route);
}

static void endpoint_free(void *endpoint)
{
    g_clear_pointer(&((struct endpoint *)endpoint)->server, http_server_close);
    g_free(endpoint);
}

struct replica *replica_new(struct rig *rig, const struct service_spec *spec, unsigned number)
{
    struct replica *replica = g_new0(struct replica, 1);
    *replica = (struct replica){.rig = rig, .spec = spec, .number = number, .port_claim = -1};
    g_autofree char *name =
        g_strdup_printf(number ? "%s.%u" : "%s", spec ? spec->name : "client", number);
    party_init(&replica->party, rig->lane, name, spec ? ROLE_SERVICE : ROLE_COMMAND);
    replica->routes = g_ptr_array_new_with_free_func(route_free);
    replica->endpoints = g_ptr_array_new_with_free_func(endpoint_free);
    replica->barred = g_ptr_array_new();
    return replica;
}

void replica_free(struct replica *replica)
{
    party_clear(&replica->party, replica->rig->lane);
    g_ptr_array_unref(replica->routes);
    g_ptr_array_unref(replica->endpoints);
    g_free(replica->last_words);
    g_ptr_array_unref(replica->barred);
    g_clear_pointer(&replica->points, points_close);
    if (replica->port_claim >= 0)
        close(replica->port_claim);
    g_strfreev(replica->environment);
    g_free(replica->command);
    g_free(replica);
}

struct route *replica_route(const struct replica *replica, const char *peer)
{
    EACH (struct route, route, replica->routes)
        if (g_strcmp0(route->peer, peer) == 0)
            return route;
    return NULL;
}

static int port_to(const struct replica *replica, const char *peer)
{
    EACH (struct endpoint, endpoint, replica->endpoints)
        if (g_str_equal(endpoint->peer, peer))
            return endpoint->port;
    return replica_route(replica, peer)->port;
}

char *replica_address(const char *name, const char *part, void *context)
{
    struct replica *replica = context;
    if (g_str_equal(part, "host"))
        return g_strdup("127.0.0.1");
    /* A service that is told its own port means to listen on it. */
    bool own = replica->spec && g_str_equal(replica->spec->name, name) && g_str_equal(part, "port");
    const struct server *server = rig_server(replica->rig, name);
    int port = own ? replica->port : port_to(replica, name);
    if (g_str_equal(part, "port"))
        return g_strdup_printf("%d", port);
    return server ? g_strdup_printf(server->kind->url_format, port, server->spec->database)
                  : g_strdup_printf("http://127.0.0.1:%d", port);
}

char *replica_expand(struct replica *replica, const char *text)
{
    return scenario_expand(text, replica_address, replica);
}

static void set_variable(struct replica *replica, const char *name, const char *value)
{
    replica->environment = g_environ_setenv(replica->environment, name, value, true);
}

static void set_port_variable(struct replica *replica, const char *name, const char *format,
                              int port)
{
    g_autofree char *value = g_strdup_printf(format, port);
    set_variable(replica, name, value);
}

/* A service that drops root's rights is still ours. */
bool replica_admits(void *owner, uid_t user)
{
    if (user == geteuid())
        return true;
    struct tree *tree = &((struct replica *)owner)->rig->lane->tree;
    tree_refresh(tree);
    return tree_has_user(tree, user);
}

static bool open_route(struct replica *replica, const struct server *server, GError **error)
{
    const struct server_kind *kind = server->kind;
    struct route *route = g_new0(struct route, 1);
    *route = (struct route){.events = server->lane->events,
                            .protocol = kind->protocol,
                            .peer = kind->name,
                            .peer_socket = server->socket,
                            .peer_port = server->port,
                            .peer_is_starting = &server->party.starting,
                            .shared = server->shared,
                            .identity = replica->rig->identity,
                            .owner = replica,
                            .watch = steps_watch,
                            .admits = replica_admits};
    g_ptr_array_add(replica->routes, route);
    if (!route_open(route, error))
        return false;
    server->lane->clock.page->own_ports[route->port] = true;
    g_autofree char *url = replica_address(kind->name, "url", replica);
    set_variable(replica, kind->url_variable, url);
    if (kind->database_variable)
        set_variable(replica, kind->database_variable, server->spec->database);
    for (const char *const *variable = kind->variables; *variable; variable += 2)
        set_port_variable(replica, variable[0], variable[1], route->port);
    return true;
}

static bool open_endpoint(struct replica *replica, const char *peer, GError **error)
{
    struct lane *lane = replica->rig->lane;
    struct endpoint *endpoint = g_new0(struct endpoint, 1);
    *endpoint = (struct endpoint){.caller = replica, .peer = peer};
    g_ptr_array_add(replica->endpoints, endpoint);
    endpoint->server = http_server_open(lane->events, &endpoint->port, calls_take, endpoint, error);
    lane->clock.page->own_ports[endpoint->port] = true;
    return endpoint->server != NULL;
}

static bool open_service(struct replica *replica, GError **error)
{
    struct lane *lane = replica->rig->lane;
    g_autofree char *points = g_strdup_printf("%s/points-%u", lane->folder, lane->sockets_made++);
    if (!(replica->points = points_open(lane->events, points, replica, steps_watch, error)))
        return false;
    set_variable(replica, POINTS_VARIABLE, points);
    if ((replica->port = socket_claim_port(&replica->port_claim)) < 0)
        return FAIL(error, "cannot find a free port for %s: %s", replica->party.name,
                    g_strerror(errno));
    lane->clock.page->own_ports[replica->port] = true;
    set_port_variable(replica, "PORT", "%d", replica->port);
    EACH (struct pair, variable, replica->spec->env) {
        g_autofree char *value = replica_expand(replica, variable->value);
        /* A library of the user's own goes after ours, not in its place. */
        g_autofree char *libraries = g_strjoin(":", lane->clock.library_path, value, NULL);
        set_variable(replica, variable->name,
                     g_str_equal(variable->name, "LD_PRELOAD") ? libraries : value);
    }
    replica->command = replica_expand(replica, replica->spec->run);
    return true;
}

/* An env file's URL of a server, under any name, keeps only its scheme. It is emptied if there is
 * no such server here, and not removed: the program might then read it from the file itself. */
static char *redirect(struct replica *replica, const char *value)
{
    const char *server = env_value_server(value);
    if (!server || !rig_server(replica->rig, server))
        return g_strdup(server ? "" : value);
    g_autofree char *own = replica_address(server, "url", replica);
    const char *rest = g_str_has_prefix(value, "jdbc:") ? strchr(own, '@') + 1
                                                        : strstr(own, "://") + strlen("://");
    return g_strdup_printf("%.*s://%s", (int)(strstr(value, "://") - value), value, rest);
}

/* Those of the env files go under the harness's own variables. */
static void lay_environment(struct replica *replica)
{
    const GPtrArray *files[] = {replica->rig->scenario->file_env,
                                replica->spec ? replica->spec->file_env : NULL};
    g_auto(GStrv) own = g_steal_pointer(&replica->environment);
    replica->environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(files) && files[i]; i++)
        EACH (struct pair, variable, files[i]) {
            g_autofree char *value = redirect(replica, variable->value);
            set_variable(replica, variable->name, value);
        }
    replica->environment = process_environment_from(replica->rig->lane, replica->environment);
    for (char **setting = own; *setting; setting++) {
        char *value = *setting;
        const char *name = strsep(&value, "=");
        set_variable(replica, name, value);
    }
}

bool replica_open(struct replica *replica, GError **error)
{
    struct rig *rig = replica->rig;
    set_variable(replica, "PGSSLROOTCERT", rig->certificate);
    g_autofree char *files = files_folder(rig->lane);
    if (replica->spec)
        set_variable(replica, FILES_VARIABLE, files);
    EACH (struct server, server, rig->servers)
        if (!open_route(replica, server, error))
            return false;
    EACH (struct sink_spec, sink, rig->scenario->sinks)
        if (!open_endpoint(replica, sink->name, error))
            return false;
    EACH (struct service_spec, service, rig->scenario->services)
        if (service->http && !open_endpoint(replica, service->name, error))
            return false;
    lay_environment(replica);
    return !replica->spec || open_service(replica, error);
}
