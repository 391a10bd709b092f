/* `crashwindow doctor`: says what this machine has and lacks. It looks the way a lane does. */
#include "cli/command.h"
#include "lane/folder.h"
#include "lane/postgres.h"
#include "runner/scratch.h"

#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>

enum { REDIS_OLDEST = 7 };

struct visit {
    const struct scenario *scenario; /* Or NULL. */
    struct scratch scratch;
    struct lane *lane; /* NULL if none could be opened. */
    unsigned problems;
};

static void tell(const char *state, const char *subject, const char *text)
{
    printf("%-8s %s: %s\n", state, subject, text);
}

static void complain(struct visit *visit, const char *subject, const char *text)
{
    tell("PROBLEM", subject, text);
    visit->problems++;
}

/* True if there is no lane to try it in: that has been reported. */
static bool server_user_can(struct visit *visit, const char *test, const char *path)
{
    if (!visit->lane)
        return true;
    struct party party;
    party_init(&party, visit->lane, "doctor", ROLE_COMMAND);
    const char *argv[] = {"/bin/sh", "-c", "test \"$0\" \"$1\"", test, path, NULL};
    bool can = party_start(&party, visit->lane,
                           &(struct launch){.argv = argv,
                                            .folder = "/",
                                            .environment = (char *[]){NULL},
                                            .as_server_user = true},
                           NULL) &&
               party_await(&party, visit->lane, NULL);
    party_clear(&party, visit->lane);
    return can;
}

static char *examine_kernel(struct visit *, GError **error)
{
    struct tree tree;
    bool opened = tree_open(&tree, error);
    tree_close(&tree);
    return opened ? g_strdup("/proc shows which threads sleep") : NULL;
}

static char *examine_folder(struct visit *visit, GError **error)
{
    if (!scratch_make(&visit->scratch, error))
        return NULL;
    g_autofree char *folder = scratch_new_lane(&visit->scratch, 1, error);
    if (!folder || !(visit->lane = lane_open(folder, error)))
        return NULL;
    g_autofree char *parent = g_path_get_dirname(visit->scratch.path);
    struct statvfs mount;
    if (statvfs(parent, &mount) == 0 && (mount.f_flag & ST_NOEXEC))
        (void)FAIL(error, "%s is mounted noexec; set TMPDIR to a folder that is not", parent);
    else if (!server_user_can(visit, "-r", visit->lane->clock.library_path))
        (void)FAIL(error,
                   "the servers run as \"nobody\", who cannot reach %s; set TMPDIR to a folder "
                   "that all may enter",
                   parent);
    return *error ? NULL : g_steal_pointer(&parent);
}

static char *examine_postgres(struct visit *visit, GError **error)
{
    const struct server_spec *spec = visit->scenario ? visit->scenario->servers->pdata[0] : NULL;
    g_autofree char *programs = postgres_find_programs(spec ? spec->version : 0, error);
    if (!programs)
        return NULL;
    unsigned version = postgres_version_in(programs);
    if (version < POSTGRES_OLDEST)
        (void)FAIL(error, "%s holds version %u; put the initdb of %d or later on PATH", programs,
                   version, POSTGRES_OLDEST);
    for (const char *const *name = (const char *[]){"postgres", "psql", NULL}; *name; name++) {
        g_autofree char *program = g_build_filename(programs, *name, NULL);
        if (!*error && !server_user_can(visit, "-x", program))
            (void)FAIL(error, "%s is missing, or the servers' user may not run it", program);
    }
    return *error ? NULL : g_strdup_printf("version %u in %s", version, programs);
}

static char *examine_redis(struct visit *, GError **error)
{
    g_autofree char *program = redis_find_program(error);
    if (!program)
        return NULL;
    unsigned version = process_version(program, " v=");
    if (version >= REDIS_OLDEST)
        return g_strdup_printf("version %u at %s", version, program);
    (void)FAIL(error, "%s is version %u; put the redis-server of %d or later on PATH", program,
               version, REDIS_OLDEST);
    return NULL;
}

static char *examine_rabbitmq(struct visit *visit, GError **error)
{
    g_autofree char *program = rabbitmq_find_program(error);
    if (program && !server_user_can(visit, "-x", program))
        (void)FAIL(error, "the servers' user may not run %s", program);
    return *error ? NULL : g_steal_pointer(&program);
}

static char *examine_kafka(struct visit *, GError **error)
{
    return kafka_find_program(error);
}

static const struct {
    const char *subject;
    char *(*examine)(struct visit *visit, GError **error);
    const char *server; /* If set, only a scenario with this server needs it. */
} needs[] = {
    {"kernel", examine_kernel, NULL},           {"temporary folder", examine_folder, NULL},
    {"PostgreSQL", examine_postgres, NULL},     {"Redis", examine_redis, "redis"},
    {"RabbitMQ", examine_rabbitmq, "rabbitmq"}, {"Kafka", examine_kafka, "kafka"},
};

static bool has_server(const struct scenario *scenario, const char *name)
{
    EACH (struct server_spec, server, scenario->servers)
        if (g_str_equal(server->name, name))
            return true;
    return false;
}

static void examine_machine(struct visit *visit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *found = needs[i].examine(visit, &error);
        if (found)
            tell("ok", needs[i].subject, found);
        else if (needs[i].server &&
                 !(visit->scenario && has_server(visit->scenario, needs[i].server)))
            tell("optional", needs[i].subject, error->message);
        else
            complain(visit, needs[i].subject, error->message);
    }
}

/* NULL if only running the command would tell. */
static char *program_of(const char *command)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return NULL;
    char **word = words;
    while (*word && strchr(*word, '=') && !g_str_has_prefix(*word, "PATH="))
        word++;
    return *word && !strpbrk(*word, "=$`(){};&|<>*?~") ? g_strdup(*word) : NULL;
}

/* The shell knows its own built-in words. */
static bool can_run(const char *program, const char *folder, char **environment)
{
    static char script[] =
        "case $0 in */*) test -f \"$0\" -a -x \"$0\";; *) command -v \"$0\";; esac";
    int status;
    return g_spawn_sync(folder, (char *[]){"/bin/sh", "-c", script, (char *)program, NULL},
                        environment, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status,
                        NULL) &&
           status == 0;
}

static char **with_pairs(char **environment, const GPtrArray *pairs)
{
    EACH (struct pair, pair, pairs)
        environment = g_environ_setenv(environment, pair->name, pair->value, true);
    return environment;
}

static void examine_command(struct visit *visit, const char *subject, const char *command,
                            const struct service_spec *service)
{
    const struct scenario *scenario = visit->scenario;
    g_autofree char *program = command ? program_of(command) : NULL;
    if (!program)
        return;
    g_auto(GStrv) environment = with_pairs(process_environment(visit->lane), scenario->file_env);
    if (service)
        environment = with_pairs(with_pairs(environment, service->file_env), service->env);
    environment = g_environ_unsetenv(environment, "LD_PRELOAD");
    bool is_path = strchr(program, '/');
    g_autofree char *lack = g_strconcat(
        program, is_path ? " is not an executable file" : " is not on PATH; install it", NULL);
    if (can_run(program, service ? service->cwd : scenario->folder, environment))
        tell("ok", subject, program);
    else if (is_path && scenario->build && command != scenario->build)
        tell("unbuilt", subject, lack);
    else
        complain(visit, subject, lack);
}

static void examine_checks(struct visit *visit, const GPtrArray *checks)
{
    EACH (struct check_spec, check, checks)
        if (check->kind == CHECK_RUN)
            examine_command(visit, check->name, check->text, NULL);
}

static void examine_entries(struct visit *visit, const GPtrArray *entries)
{
    EACH (struct entry, entry, entries) {
        if (entry->kind == ENTRY_RUN)
            examine_command(visit, "workload", entry->text, NULL);
        examine_entries(visit, entry->together);
        examine_checks(visit, entry->checks);
    }
}

static void examine_scenario(struct visit *visit)
{
    const struct scenario *scenario = visit->scenario;
    tell("ok", "scenario", scenario->file);
    examine_command(visit, "build", scenario->build, NULL);
    EACH (struct server_spec, server, scenario->servers) {
        examine_command(visit, "migrate", server->migrate, NULL);
        examine_command(visit, "setup", server->setup, NULL);
    }
    EACH (struct service_spec, service, scenario->services)
        examine_command(visit, service->name, service->run, service);
    examine_entries(visit, scenario->workload);
    examine_checks(visit, scenario->checks);
}

static enum verdict doctor(char **operands, GError **error)
{
    g_autoptr(GError) mistake = NULL;
    g_autoptr(Scenario) scenario = operands ? scenario_load(operands[0], &mistake) : NULL;
    struct visit visit = {.scenario = scenario};
    examine_machine(&visit);
    if (mistake)
        complain(&visit, "scenario", mistake->message);
    if (scenario && visit.lane)
        examine_scenario(&visit);
    if ((!visit.lane || lane_goes_on(visit.lane, error)) && visit.problems > 0)
        (void)FAIL(error, "%u problem%s", visit.problems, visit.problems > 1 ? "s" : "");
    g_clear_pointer(&visit.lane, lane_close);
    scratch_leave(&visit.scratch);
    return VERDICT_PASS;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "Say what this machine lacks, and how to get it",
    .details = "With FILE, it also loads that scenario and looks for its programs.\n",
    .run = doctor,
};
