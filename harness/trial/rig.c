/* Sets a lane up for a scenario. */
#include "trial/rig.h"

#include "model/secrets.h"
#include "trial/real_time.h"

struct server *rig_server(const struct rig *rig, const char *name)
{
    EACH (struct server, server, rig->servers)
        if (g_strcmp0(server->kind->name, name) == 0)
            return server;
    return NULL;
}

const struct sink_spec *rig_sink(const struct rig *rig, const char *name)
{
    EACH (struct sink_spec, sink, rig->scenario->sinks)
        if (g_strcmp0(sink->name, name) == 0)
            return sink;
    return NULL;
}

bool rig_locate(const struct rig *rig, int line, GError **error)
{
    if (error && *error && (*error)->code != ERROR_INTERRUPTED)
        g_prefix_error(error, "%s:%d: ", rig->scenario->file, line);
    return false;
}

static bool start_program(struct rig *rig, struct party *party, const char *const *argv,
                          GError **error)
{
    party_clear_log(party);
    return party_start(
        party, rig->lane,
        &(struct launch){argv, rig->scenario->folder, rig->client->environment, false, false},
        error);
}

bool rig_start_command(struct rig *rig, struct party *party, const char *command, GError **error)
{
    g_autofree char *expanded = replica_expand(rig->client, command);
    return start_program(rig, party, (const char *[]){"/bin/sh", "-c", expanded, NULL}, error);
}

/* psql, because schema dumps hold COPY data and backslash commands, and it names the line. */
static bool apply_schema(struct rig *rig, const struct server_spec *spec, GError **error)
{
    if (spec->schema_files->len == 0)
        return true;
    g_autofree char *psql = g_build_filename(rig->postgres->programs, "psql", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, psql, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1",
                            "--output=/dev/null", "--dbname=client_encoding=UTF8", NULL);
    EACH (char, file, spec->schema_files)
        g_strv_builder_add_many(builder, "--file", file, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    struct party *party = &rig->client->party;
    if (start_program(rig, party, (const char *const *)argv, error) &&
        party_await(party, rig->lane, error))
        return true;
    g_prefix_error(error, "%s: applying the schema with psql: ", rig->scenario->file);
    return false;
}

static bool prepare_with(struct rig *rig, const char *key, const char *command, GError **error)
{
    struct party *party = &rig->client->party;
    if (!command ||
        (rig_start_command(rig, party, command, error) && party_await(party, rig->lane, error)))
        return true;
    g_autofree char *stray = stray_connection(rig);
    g_prefix_error(error, "%s: %s%srunning `%s`: ", rig->scenario->file, stray ? stray : "",
                   stray ? "\n" : "", key);
    return false;
}

static bool open_servers(struct rig *rig, GError **error)
{
    EACH (struct server_spec, spec, rig->scenario->servers) {
        struct server *server = server_open(rig->lane, spec, error);
        if (!server)
            return false;
        g_ptr_array_add(rig->servers, server);
    }
    rig->postgres = rig->servers->pdata[0];
    return true;
}

static bool open_replicas(struct rig *rig, GError **error)
{
    rig->certificate = g_build_filename(rig->lane->folder, "certificate.pem", NULL);
    if (!(rig->identity = tls_identity_new(rig->certificate, error)))
        return false;
    rig->client = replica_new(rig, NULL, 0);
    EACH (struct service_spec, spec, rig->scenario->services)
        for (unsigned i = 1; i <= spec->replicas; i++)
            g_ptr_array_add(rig->replicas, replica_new(rig, spec, spec->replicas > 1 ? i : 0));
    EACH (struct replica, replica, rig->replicas)
        if (!replica_open(replica, error))
            return false;
    return replica_open(rig->client, error);
}

static bool prepare_state(struct rig *rig, GError **error)
{
    EACH (struct server_spec, spec, rig->scenario->servers)
        if (!apply_schema(rig, spec, error) ||
            !prepare_with(rig, "migrate", spec->migrate, error) ||
            !prepare_with(rig, "setup", spec->setup, error))
            return false;
    lane_await_quiet(rig->lane, SECOND_US);
    EACH (struct route, route, rig->client->routes)
        route_sever(route);
    EACH (struct server, server, rig->servers)
        if (!server->kind->save(server, error))
            return false;
    return true;
}

struct rig *rig_open(const struct scenario *scenario, const char *folder, GError **error)
{
    scenario_note_secrets(scenario);
    struct lane *lane = lane_open(folder, error);
    if (!lane)
        return NULL;
    struct rig *rig = g_new0(struct rig, 1);
    rig->scenario = scenario;
    rig->lane = lane;
    rig->servers = g_ptr_array_new_with_free_func((GDestroyNotify)server_close);
    rig->replicas = g_ptr_array_new_with_free_func((GDestroyNotify)replica_free);
    if (open_servers(rig, error) && open_replicas(rig, error) && prepare_state(rig, error))
        return rig;
    secrets_hide_in_error(*error);
    rig_close(rig);
    return NULL;
}

void rig_close(struct rig *rig)
{
    if (rig->trial)
        trial_end(rig->trial);
    g_ptr_array_unref(rig->replicas);
    g_clear_pointer(&rig->client, replica_free);
    g_ptr_array_unref(rig->servers);
    lane_close(rig->lane);
    tls_identity_free(rig->identity);
    g_free(rig->certificate);
    g_free(rig->deaf);
    json_decref(rig->outcomes);
    g_free(rig);
}

char *rig_connection_help(const struct rig *rig)
{
    GString *help = g_string_new("");
    EACH (struct server, server, rig->servers) {
        g_string_append_printf(help, server->kind->help_format,
                               replica_route(rig->client, server->kind->name)->port,
                               server->spec->database);
        g_string_append_c(help, '\n');
    }
    EACH (struct replica, replica, rig->replicas)
        if (replica->spec->http)
            g_string_append_printf(help, "curl http://127.0.0.1:%d/  # %s\n", replica->port,
                                   replica->party.name);
    return g_string_free(help, false);
}

void rig_keep(struct rig *rig)
{
    while (!rig->lane->interrupted) {
        lane_await_event(rig->lane, 100 * MILLISECOND_US);
        if (rig->trial) /* The proxy still plays the brokers' timers. */
            real_time_tick(rig->trial);
    }
}
