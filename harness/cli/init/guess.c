/* Puts a guess together. */
#include "cli/init/guess.h"

#include "scenario/scenario.h"

#include <string.h>

enum { WISH_LENGTH_MAX = 48 };

void *guess_own(struct guess *guess, void *memory)
{
    g_ptr_array_add(guess->owned, memory);
    return memory;
}

static bool is_taken(const struct guess *guess, const char *name)
{
    EACH (struct guessed_service, service, guess->services)
        if (g_str_equal(service->name, name))
            return true;
    EACH (char, sink, guess->sinks)
        if (g_str_equal(sink, name))
            return true;
    return !*name || name_is_reserved(name);
}

const char *guess_name(struct guess *guess, const char *wish)
{
    char *stem = g_strcanon(g_strndup(wish, WISH_LENGTH_MAX), NAME_CHARACTERS, '-');
    const char *name = guess_own(guess, stem);
    for (unsigned number = 2; is_taken(guess, name); number++)
        name = guess_own(guess, g_strdup_printf("%s-%u", stem, number));
    return name;
}

void guess_build_step(struct guess *guess, const char *command)
{
    guess->build =
        guess->build ? guess_own(guess, g_strjoin(" && ", guess->build, command, NULL)) : command;
}

const char *guess_from_source(struct guess *guess, const char *paths, const char *expression,
                              const char *template)
{
    g_autoptr(GPtrArray) hits = sources_search(guess->sources, paths, expression);
    if (hits->len == 0)
        return NULL;
    const struct hit *hit = hits->pdata[0];
    const char *path = hit->source->path;
    g_autoptr(GRegex) ends = g_regex_new("^src/|(/__init__)?\\.py$", 0, 0, NULL);
    g_autofree char *module = g_regex_replace_literal(ends, path, -1, 0, "", 0, NULL);
    GString *text = g_string_new(template);
    g_string_replace(text, "{file}", path, 0);
    g_string_replace(text, "{module}", g_strdelimit(module, "/", '.'), 0);
    g_string_replace(text, "{name}", hit->text, 0);
    return guess_own(guess, g_string_free(text, false));
}

static bool reads_the_log(struct guess *guess)
{
    return guess_own(guess, project_shows(guess->project,
                                          (struct sign){.dependency = "debezium-[\\w-]+|pglogrepl|"
                                                                      "pg-logical-replication"})) ||
           guess_from_source(guess, "",
                             "(?i)CREATE\\s+PUBLICATION|create_logical_replication_slot|"
                             "LogicalReplicationConnection",
                             "");
}

struct guess *guess_new(const char *project)
{
    struct guess *guess = g_new0(struct guess, 1);
    guess->project = project;
    guess->services = g_ptr_array_new_with_free_func(g_free);
    guess->sources = sources_read(project);
    guess->sinks = g_ptr_array_new();
    guess->env = g_ptr_array_new_with_free_func(g_free);
    guess->schema = g_ptr_array_new_with_free_func(g_free);
    guess->owned = g_ptr_array_new_with_free_func(g_free);
    guess->redis = guess_own(
        guess, project_shows(project, (struct sign){.dependency = "(io|go-)?redis|bull(mq)?|rq|"
                                                                  "redigo|jedis|lettuce-core|"
                                                                  "[\\w-]+-data-redis"}));
    guess->rabbitmq = guess_own(
        guess, project_shows(
                   project,
                   (struct sign){
                       .dependency =
                           "(aio[-_])?pika|amqplib|amqp091-go|amqp-client|[\\w-]+-starter-amqp"}));
    guess->replicates = reads_the_log(guess);
    guess_programs(guess);
    guess_migrations(guess);
    guess_pending(guess);
    guess_environment(guess);
    guess_workload(guess);
    return guess;
}

void guess_free(struct guess *guess)
{
    g_ptr_array_unref(guess->services);
    g_ptr_array_unref(guess->sources);
    g_ptr_array_unref(guess->env);
    g_ptr_array_unref(guess->sinks);
    g_ptr_array_unref(guess->schema);
    g_ptr_array_unref(guess->owned);
    g_free(guess);
}
