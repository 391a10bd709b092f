/* Writes a guess as a commented scenario. What was not guessed is shown as a comment. */
#include "cli/init/guess.h"
#include "cli/yaml.h"

#include <string.h>

static const char heading[] =
    "# A crashwindow scenario, guessed from this folder. Check each line, and fill in the TODOs.\n"
    "# For completion in an editor, run `crashwindow schema >crashwindow.schema.json`.\n"
    "# yaml-language-server: $schema=crashwindow.schema.json\n";

static const char no_checks[] =
    "\n# TODO: what must be true afterwards. Without checks, a lost message goes unnoticed.\n"
    "# checks:\n"
    "#   mail:\n"
    "#     delivery:\n"
    "#       expected: SELECT id FROM orders\n"
    "#       effects: SELECT body->>'id' FROM crashwindow.calls WHERE effect\n"
    "#       promise: at-least-once  # or effectively-once, if the receiver drops repeats\n";

static void put_line(GString *yaml, const char *before, const char *text, const char *after)
{
    g_string_append(yaml, before);
    yaml_put_text(yaml, text);
    g_string_append_printf(yaml, "%s\n", after);
}

/* With no value, the key is a comment that shows the example. */
static void put_key(GString *yaml, const char *key, const char *value, const char *example)
{
    int indent = (int)strspn(key, " ");
    if (value)
        put_line(yaml, key, value, "");
    else
        g_string_append_printf(yaml, "%*s# %s%s\n", indent, "", key + indent, example);
}

static void put_preparation(GString *yaml, const struct guess *guess)
{
    g_string_append(yaml, "\n# Runs once, before anything starts.\n");
    put_key(yaml, "build: ", guess->build, "make");
    g_string_append(yaml,
                    "# Its addresses of PostgreSQL and Redis give way to the private ones.\n");
    put_key(yaml, "env_file: ", guess->env_file, ".env");
    if (guess->env_file_mistake)
        put_line(yaml, "# TODO: it cannot be read: ", guess->env_file_mistake, "");
}

static void put_servers(GString *yaml, const struct guess *guess)
{
    g_string_append(yaml, "\n# Private servers, at $DATABASE_URL and $REDIS_URL.\npostgres:\n");
    if (guess->schema->len > 1) {
        g_string_append(yaml, "  schema:\n");
        EACH (char, file, guess->schema)
            put_line(yaml, "    - ", file, "");
    } else {
        put_key(yaml, "  schema: ", guess->schema->len ? guess->schema->pdata[0] : NULL,
                "schema.sql");
    }
    put_key(yaml, "  migrate: ", guess->migrate, "./migrate");
    if (guess->replicates)
        g_string_append(
            yaml, "  settings: {wal_level: logical}\n"
                  "  # TODO: make its slot here, or a kill at the first start can lose rows.\n"
                  "  # setup: psql -c \"SELECT pg_create_logical_replication_slot('NAME', "
                  "'pgoutput')\"\n");
    g_string_append(yaml, guess->redis ? "redis: {}\n" : "# redis: {}\n");
    if (guess->rabbitmq)
        g_string_append(yaml, "rabbitmq: {} # At $AMQP_URL.\n");
}

static void put_sinks(GString *yaml, const struct guess *guess)
{
    g_string_append(yaml, "\n# Other people's HTTP endpoints, played by crashwindow.\n");
    g_string_append(yaml, guess->sinks->len ? "sinks:\n" : "# sinks:\n#   mailer: {}\n");
    EACH (char, sink, guess->sinks)
        put_line(yaml, "  ", sink, ": {}");
}

static void put_service(GString *yaml, const struct guess *guess,
                        const struct guessed_service *service)
{
    put_line(yaml, "  ", service->name, ":");
    put_line(yaml, "    run: ", service->run, "");
    if (service->http)
        g_string_append(yaml, "    http: true  # It must listen on $PORT.\n");
    if (guess->env->len == 0) {
        g_string_append(yaml, "    # env: {MAILER_URL: \"${mailer.url}/send\"}\n");
    } else if (service != guess->services->pdata[0]) {
        g_string_append(yaml, "    env: *env\n");
    } else {
        g_string_append(yaml, guess->services->len > 1 ? "    env: &env\n" : "    env:\n");
        EACH (struct guessed_variable, variable, guess->env) {
            g_string_append(yaml, "      ");
            yaml_put_text(yaml, variable->name);
            put_line(yaml, ": ", variable->value, "");
        }
    }
}

static void put_checks(GString *yaml, const struct guess *guess)
{
    if (!guess->effects) {
        g_string_append(yaml, no_checks);
        return;
    }
    g_string_append(yaml, "\n# TODO: is this what must be true? Each row gets a call with its id.\n"
                          "checks:\n  delivered:\n    delivery:\n");
    put_line(yaml, "      expected: ", guess->expected, "");
    put_line(yaml, "      effects: ", guess->effects, "");
    g_string_append(yaml, "      promise: at-least-once  # or effectively-once, if the receiver "
                          "drops repeats\n");
}

/* The placeholder fails, so that a scenario which tests nothing cannot pass. */
static void put_workload(GString *yaml, const struct guess *guess)
{
    g_string_append(yaml, "\n# TODO: one or two things that a client does.\nworkload:\n");
    EACH (struct guessed_service, service, guess->services)
        if (service->http) {
            g_string_append_printf(yaml, "  - request: {to: %s, path: %s, json: {id: o1}%s}\n",
                                   service->name, guess->path ? guess->path : "/TODO",
                                   guess->path ? "" : ", expect: 201");
            return;
        }
    g_string_append(yaml, "  - run: echo 'the workload is still to be written'; false\n");
}

char *guess_draft(const struct guess *guess)
{
    GString *yaml = g_string_new(heading);
    put_preparation(yaml, guess);
    put_servers(yaml, guess);
    put_sinks(yaml, guess);
    g_string_append(yaml, "\nservices:\n");
    EACH (struct guessed_service, service, guess->services)
        put_service(yaml, guess, service);
    put_workload(yaml, guess);
    g_string_append(yaml, "\n# The work that is still owed: no rows once all is done.\n");
    put_key(yaml, "pending: ", guess->pending, "SELECT id FROM outbox WHERE sent_at IS NULL");
    if (guess->parked)
        put_line(yaml, "parked: ", guess->parked, "");
    put_checks(yaml, guess);
    return g_string_free(yaml, false);
}
