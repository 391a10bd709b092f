/* Guesses where a project's variables must point: those in .env, and those that its code reads. */
#include "cli/init/guess.h"

#include "scenario/env_file.h"

#include <string.h>

enum { SINKS_MAX = 16, VARIABLES_MAX = 64 };

#define NAME "([A-Z][A-Z0-9_]{0,63})\\b"
#define READS                                                                                      \
    "\\benv\\." NAME "|(?i:env|environ|environ\\.get)[[(]\\s*[\"']" NAME "|\\$\\{" NAME "[:}]"

/* These are given to every service anyway. */
#define GIVEN "^(DATABASE_URL|REDIS_URL|AMQP_URL|KAFKA_BROKERS|PORT|PG[A-Z]+)$"
#define DB "(^|_)(DB|DATABASE|DATASOURCE|POSTGRES|POSTGRESQL|PG)_"
#define URL "(URL|URI|DSN|CONNECTION_STRING)$"

/* The first row that fits decides. Without a value, the variable is left alone. */
static const struct {
    const char *name, *value;
} addresses[] = {
    {GIVEN, NULL},
    {"JDBC.*URL$|DATASOURCE_URL$", "jdbc:postgresql://${postgres.host}:${postgres.port}/postgres"},
    {DB URL "|^DIRECT_URL$", "${postgres.url}"},
    {DB "HOST(NAME)?$", "${postgres.host}"},
    {DB "PORT$", "${postgres.port}"},
    {DB "(USER|USERNAME|PASS|PASSWORD|NAME|DB|DATABASE)$", "postgres"},
    {"(REDIS|BROKER|CACHE)_" URL "|RESULT_BACKEND$", "${redis.url}"},
    {"REDIS_ADDR(ESS)?$", "${redis.host}:${redis.port}"},
    {"REDIS_HOST$", "${redis.host}"},
    {"REDIS_PORT$", "${redis.port}"},
    {"(AMQP|RABBIT(MQ)?|BROKER)_" URL, "${rabbitmq.url}"},
    {"(AMQP|RABBIT(MQ)?)_HOST(NAME)?$", "${rabbitmq.host}"},
    {"(AMQP|RABBIT(MQ)?)_PORT$", "${rabbitmq.port}"},
    {"REDIS|BROKER|CACHE|AMQP|RABBIT|KAFKA|MONGO|MYSQL", NULL},
};

static bool is_open(const struct guess *guess, const char *name)
{
    EACH (struct guessed_variable, earlier, guess->env)
        if (g_str_equal(earlier->name, name))
            return false;
    return guess->env->len < VARIABLES_MAX;
}

static void set(struct guess *guess, const char *name, const char *value)
{
    struct guessed_variable variable = {guess_own(guess, g_strdup(name)), value};
    g_ptr_array_add(guess->env, g_memdup2(&variable, sizeof variable));
}

/* Left as it is, the variable would lead a trial to somebody's real endpoint. */
static void add_sink(struct guess *guess, const char *variable, const char *path)
{
    if (guess->sinks->len >= SINKS_MAX || !is_open(guess, variable))
        return;
    g_autofree char *wish = g_ascii_strdown(variable, -1);
    if (g_str_has_suffix(wish, "_url"))
        *strrchr(wish, '_') = '\0';
    const char *name = guess_name(guess, wish);
    g_ptr_array_add(guess->sinks, (char *)name);
    set(guess, variable, guess_own(guess, g_strdup_printf("${%s.url}%s", name, path)));
}

static bool names_unused_broker(const struct guess *guess, const char *value)
{
    return value && ((!guess->redis && strstr(value, "${redis.")) ||
                     (!guess->rabbitmq && strstr(value, "${rabbitmq.")));
}

/* True if the name is about a server. */
static bool point_at_server(struct guess *guess, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        if (names_unused_broker(guess, addresses[i].value) ||
            !g_regex_match_simple(addresses[i].name, name, 0, 0))
            continue;
        if (addresses[i].value && is_open(guess, name))
            set(guess, name, addresses[i].value);
        return true;
    }
    return false;
}

/* Returns its names and values in turn, or NULL. */
static char **read_env_file(struct guess *guess)
{
    g_autofree char *path = g_build_filename(guess->project, ".env", NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(GError) error = NULL;
    char **words = env_file_read(path, &error);
    if (words)
        guess->env_file = ".env";
    else
        guess->env_file_mistake = guess_own(guess, g_strdup(error->message));
    return words;
}

/* Only services have an `env`, and a migration reads the same settings as they do. */
static void export_to_migrate(struct guess *guess)
{
    g_autoptr(GString) exports = g_string_new("");
    EACH (struct guessed_variable, variable, guess->env) {
        bool plain =
            g_regex_match_simple("^(\\$\\{[\\w.-]+\\}|[\\w:/.-])*$", variable->value, 0, 0);
        g_autofree char *word = plain ? g_strdup(variable->value) : g_shell_quote(variable->value);
        if (g_regex_match_simple("^[A-Za-z_]\\w*$", variable->name, 0, 0))
            g_string_append_printf(exports, " %s=%s", variable->name, word);
    }
    if (!guess->migrate || exports->len == 0)
        return;
    const char *format = strpbrk(guess->migrate, "&;|") ? "export %s && %s" : "%s %s";
    guess->migrate = guess_own(guess, g_strdup_printf(format, exports->str + 1, guess->migrate));
}

void guess_environment(struct guess *guess)
{
    g_auto(GStrv) words = read_env_file(guess);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = words; word && *word; word += 2) {
        guess->redis |= g_strcmp0(env_value_server(word[1]), "redis") == 0;
        guess->rabbitmq |= g_strcmp0(env_value_server(word[1]), "rabbitmq") == 0;
    }
    for (char **word = words; word && *word; word += 2) {
        g_autoptr(GUri) url = g_uri_parse(word[1], G_URI_FLAGS_ENCODED, NULL);
        if (url && g_str_has_prefix(g_uri_get_scheme(url), "http"))
            add_sink(guess, word[0], g_uri_get_path(url));
        else if (!strstr(word[1], "://")) /* A server's URL in the file is redirected anyway. */
            point_at_server(guess, word[0]);
        if (*word[1])
            g_hash_table_add(known, word[0]);
    }
    g_autoptr(GPtrArray) reads = sources_search(guess->sources, "", READS);
    EACH (struct hit, read, reads)
        if (g_hash_table_add(known, read->text) && !point_at_server(guess, read->text) &&
            g_regex_match_simple("_(URL|URI|ENDPOINT)$", read->text, 0, 0))
            add_sink(guess, read->text, "");
    export_to_migrate(guess);
}
