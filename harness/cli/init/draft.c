/* Writes a guess as a commented scenario. What was not guessed is shown as a comment. */
#include "cli/init/guess.h"
#include "cli/yaml.h"

#include <string.h>

static const char heading[] =
    "# A crashwindow scenario, guessed from this folder. Check each line, and fill in the TODOs.\n"
    "# For completion in an editor, run `crashwindow schema >crashwindow.schema.json`.\n"
    "# yaml-language-server: $schema=crashwindow.schema.json\n";

static const char checks[] =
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
    g_string_append(yaml, guess->redis ? "redis: {}\n" : "# redis: {}\n");
}

static void put_sinks(GString *yaml, const struct guess *guess)
{
    g_string_append(yaml, "\n# Other people's HTTP endpoints, played by crashwindow.\n");
    g_string_append(yaml, guess->sinks->len ? "sinks:\n" : "# sinks:\n#   mailer: {}\n");
    EACH (struct guessed_sink, sink, guess->sinks)
        put_line(yaml, "  ", sink->name, ": {}");
}

static void put_service(GString *yaml, const struct guess *guess,
                        const struct guessed_service *service)
{
    put_line(yaml, "  ", service->name, ":");
    put_line(yaml, "    run: ", service->run, "");
    if (service->http)
        g_string_append(yaml, "    http: true  # It must listen on $PORT.\n");
    g_string_append(yaml, guess->sinks->len ? "    env:\n"
                                            : "    # env: {MAILER_URL: \"${mailer.url}/send\"}\n");
    EACH (struct guessed_sink, sink, guess->sinks) {
        g_autofree char *url = g_strdup_printf("${%s.url}%s", sink->name, sink->path);
        g_string_append(yaml, "      ");
        yaml_put_text(yaml, sink->variable);
        put_line(yaml, ": ", url, "");
    }
}

/* The placeholder fails, so that a scenario which tests nothing cannot pass. */
static void put_workload(GString *yaml, const struct guess *guess)
{
    g_string_append(yaml, "\n# TODO: one or two things that a client does.\nworkload:\n");
    EACH (struct guessed_service, service, guess->services)
        if (service->http) {
            g_string_append_printf(
                yaml, "  - request: {to: %s, path: /TODO, json: {id: o1}, expect: 201}\n",
                service->name);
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
    return g_string_free(g_string_append(yaml, checks), false);
}
