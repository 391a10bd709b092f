/* The files, ports and environment of a RabbitMQ that shares nothing with one that the machine may
 * run: not its configuration, its port mapper, its cookie or its password. */
#include "lane/rabbitmq/rabbitmq.h"

#include "lane/folder.h"
#include "wire/socket.h"

#include <errno.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static const char agent_script[] = {
#embed "agent.script" suffix(, 0)
};

#define DEBIAN_PROGRAM "/usr/lib/rabbitmq/bin/rabbitmq-server"

/* For every Erlang machine that it starts. A scheduler that spins before it sleeps would put off
 * each quiet moment, and a lane has one core. */
#define ERLANG_FLAGS                                                                               \
    "+S 1:1 +SDcpu 1:1 +SDio 1 +sbwt none +sbwtdcpu none +sbwtdio none "                           \
    "-kernel inet_dist_use_interface {127,0,0,1}"

/* This file overrides the scenario's `settings`. A held connection must not time out in its
 * handshake, and the alarms would block publishers for what other programs do to the machine.
 * A plugin that `setup` enables would listen on every address, at the same port in each lane. */
#define ON_LOOPBACK "[{tcp_config, [{ip, \"127.0.0.1\"}, {port, %d}]}]"
#define NOT_LISTENING "[{tcp_listeners, []}, {ssl_listeners, []}]"
#define CONFIGURATION                                                                              \
    "[{rabbit, [{tcp_listeners, [{\"127.0.0.1\", %d}]}, {ssl_listeners, []},\n"                    \
    "  {default_user, <<\"" AMQP_USER "\">>}, {default_pass, <<\"%s\">>},\n"                       \
    "  {handshake_timeout, 86400000}, {disk_free_limit, 0}]},\n"                                   \
    " {kernel, [{inet_dist_use_interface, {127,0,0,1}}]},\n"                                       \
    " {rabbitmq_management, " ON_LOOPBACK "}, {rabbitmq_prometheus, " ON_LOOPBACK "},\n"           \
    " {rabbitmq_stomp, " NOT_LISTENING "}, {rabbitmq_web_stomp, [{tcp_config, []}]},\n"            \
    " {rabbitmq_mqtt, " NOT_LISTENING "}, {rabbitmq_web_mqtt, [{tcp_config, []}]},\n"              \
    " {rabbitmq_stream, " NOT_LISTENING "},\n"                                                     \
    " {ra, [{wal_sync_method, none}]}].\n"

/* The one in /usr/sbin is a wrapper that starts the machine's own broker. */
char *rabbitmq_find_program(GError **error)
{
    g_autofree char *found = g_find_program_in_path("rabbitmq-server");
    if (found && !g_str_has_prefix(found, "/usr/sbin/") && !g_str_has_prefix(found, "/sbin/"))
        return g_steal_pointer(&found);
    if (g_file_test(DEBIAN_PROGRAM, G_FILE_TEST_IS_EXECUTABLE))
        return g_strdup(DEBIAN_PROGRAM);
    (void)FAIL(error, "rabbitmq-server is not installed. On Debian: apt install rabbitmq-server");
    return NULL;
}

static char *new_secret(void)
{
    guchar bytes[20];
    if (getentropy(bytes, sizeof bytes) != 0)
        g_error("no random bytes: %s", g_strerror(errno));
    return g_compute_checksum_for_data(G_CHECKSUM_SHA1, bytes, sizeof bytes);
}

static bool write_file(const struct server *server, const char *name, const char *text,
                       GError **error)
{
    g_autofree char *path = g_build_filename(server->folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
           (lchown(path, server->lane->server_user, (gid_t)-1) == 0 ||
            FAIL(error, "cannot write %s: %s", path, g_strerror(errno)));
}

static bool write_files(const struct rabbitmq *rabbitmq, GError **error)
{
    const struct server *server = &rabbitmq->server;
    g_autofree char *cookie = new_secret();
    g_autofree char *configuration =
        g_strdup_printf(CONFIGURATION, server->port, rabbitmq->shared.password,
                        rabbitmq->ports[RABBITMQ_MANAGEMENT], rabbitmq->ports[RABBITMQ_METRICS]);
    g_autoptr(GString) settings = g_string_new("");
    EACH (struct pair, setting, server->spec->settings)
        g_string_append_printf(settings, "%s = %s\n", setting->name, setting->value);
    return write_file(server, ".erlang.cookie", cookie, error) &&
           write_file(server, "agent.script", agent_script, error) &&
           write_file(server, "advanced.config", configuration, error) &&
           (settings->len == 0 || write_file(server, "rabbitmq.conf", settings->str, error));
}

static void G_GNUC_PRINTF(2, 3) add_variable(GStrvBuilder *variables, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *variable = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(variables, variable);
}

static char **environment_of(const struct rabbitmq *rabbitmq)
{
    static const char *const paths[][2] = {
        {"HOME", ""},
        {"RABBITMQ_CONF_ENV_FILE", "rabbitmq-env.conf"},
        {"RABBITMQ_CONFIG_FILE", "rabbitmq"},
        {"RABBITMQ_CONFIG_FILES", "conf.d"},
        {"RABBITMQ_ADVANCED_CONFIG_FILE", "advanced.config"},
        {"RABBITMQ_ENABLED_PLUGINS_FILE", "enabled_plugins"},
        {"RABBITMQ_MNESIA_BASE", "data"},
        {"RABBITMQ_LOG_BASE", "log"},
    };
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        add_variable(variables, "%s=%s/%s", paths[i][0], rabbitmq->server.folder, paths[i][1]);
    add_variable(variables, "ERL_EPMD_PORT=%d", rabbitmq->ports[RABBITMQ_EPMD]);
    add_variable(variables, "RABBITMQ_DIST_PORT=%d", rabbitmq->ports[RABBITMQ_DISTRIBUTION]);
    g_strv_builder_add_many(variables, "ERL_EPMD_ADDRESS=127.0.0.1", "ERL_FLAGS=" ERLANG_FLAGS,
                            "RABBITMQ_NODENAME=crashwindow@localhost",
                            "RABBITMQ_SERVER_ERL_ARGS=+P 65536", "RABBITMQ_LOGS=-",
                            "RABBITMQ_LOG=warning", "ERL_CRASH_DUMP_SECONDS=0", "LANG=C.UTF-8",
                            NULL);
    return g_strv_builder_end(variables);
}

/* Commands find these first, so that their rabbitmqctl cannot reach the machine's broker. */
static bool write_tools(const struct rabbitmq *rabbitmq, GError **error)
{
    static const char *const tools[] = {"rabbitmqctl",      "rabbitmq-diagnostics",
                                        "rabbitmq-plugins", "rabbitmq-queues",
                                        "rabbitmq-streams", "rabbitmq-upgrade"};
    g_autoptr(GString) script = g_string_new(
        "#!/bin/sh\nexec env RABBITMQ_CTL_DIST_PORT_MIN=0 RABBITMQ_CTL_DIST_PORT_MAX=0");
    for (char **variable = rabbitmq->environment; *variable; variable++) {
        g_autofree char *word = shell_word(*variable);
        g_string_append_printf(script, " %s", word);
    }
    g_autofree char *programs = g_path_get_dirname(rabbitmq->program),
                    *quoted = shell_word(programs);
    g_string_append_printf(script, " %s/\"${0##*/}\" \"$@\"\n", quoted);
    g_autofree char *folder = process_programs_folder(rabbitmq->server.lane);
    mkdir(folder, 0700);
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autofree char *path = g_build_filename(folder, tools[i], NULL);
        if (!g_file_set_contents_full(path, script->str, -1, G_FILE_SET_CONTENTS_NONE, 0700, error))
            return false;
    }
    return true;
}

bool rabbitmq_create(struct server *server, GError **error)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    rabbitmq->shared = (struct amqp_shared){
        .password = new_secret(),
        .expiries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    rabbitmq->saved = json_array();
    server->shared = &rabbitmq->shared;
    if (!(rabbitmq->program = rabbitmq_find_program(error)))
        return false;
    for (size_t i = 0; i < RABBITMQ_PORT_COUNT; i++) {
        if ((rabbitmq->ports[i] = socket_claim_port(&rabbitmq->claims[i])) < 0)
            return FAIL(error, "cannot find a free port for rabbitmq: %s", g_strerror(errno));
        server->lane->clock.page->own_ports[rabbitmq->ports[i]] = true;
    }
    rabbitmq->environment = environment_of(rabbitmq);
    return write_files(rabbitmq, error) && write_tools(rabbitmq, error);
}

bool rabbitmq_launch(struct server *server, GError **error)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    const char *path = g_getenv("PATH");
    g_auto(GStrv) environment = g_environ_setenv(g_strdupv(rabbitmq->environment), "PATH",
                                                 path ? path : "/usr/bin:/bin", true);
    const char *argv[] = {rabbitmq->program, "-eval", "{ok, _} = file:script(\"agent.script\")",
                          NULL};
    return party_start(&server->party, server->lane,
                       &(struct launch){.argv = argv,
                                        .folder = server->folder,
                                        .environment = environment,
                                        .as_server_user = true},
                       error);
}

/* The lane's folder may serve another scenario next. */
void rabbitmq_destroy(struct server *server)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    g_autofree char *programs = process_programs_folder(server->lane);
    folder_remove(programs);
    folder_remove(server->folder);
    for (size_t i = 0; i < RABBITMQ_PORT_COUNT; i++)
        if (rabbitmq->ports[i] > 0)
            close(rabbitmq->claims[i]);
    g_clear_pointer(&rabbitmq->shared.expiries, g_hash_table_unref);
    g_free(rabbitmq->shared.password);
    json_decref(rabbitmq->saved);
    json_decref(rabbitmq->view);
    g_strfreev(rabbitmq->environment);
    g_free(rabbitmq->program);
}
