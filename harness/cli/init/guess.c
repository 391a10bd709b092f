/* Puts a guess together, and reads the project's .env for it. */
#include "cli/init/guess.h"

#include "scenario/env_file.h"
#include "scenario/scenario.h"

#include <string.h>

enum { WISH_LENGTH_MAX = 48, SINKS_MAX = 16 };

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
    EACH (struct guessed_sink, sink, guess->sinks)
        if (g_str_equal(sink->name, name))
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

/* Left as it is, the variable would lead a trial to somebody's real endpoint. */
static void add_sink(struct guess *guess, const char *variable, const char *value)
{
    g_autoptr(GUri) url = g_uri_parse(value, G_URI_FLAGS_ENCODED, NULL);
    if (!url || !g_str_has_prefix(g_uri_get_scheme(url), "http") || guess->sinks->len >= SINKS_MAX)
        return;
    EACH (struct guessed_sink, earlier, guess->sinks)
        if (g_str_equal(earlier->variable, variable))
            return;
    g_autofree char *wish = g_ascii_strdown(variable, -1);
    if (g_str_has_suffix(wish, "_url"))
        *strrchr(wish, '_') = '\0';
    struct guessed_sink sink = {guess_name(guess, wish), guess_own(guess, g_strdup(variable)),
                                guess_own(guess, g_strdup(g_uri_get_path(url)))};
    g_ptr_array_add(guess->sinks, g_memdup2(&sink, sizeof sink));
}

static void guess_environment(struct guess *guess)
{
    g_autofree char *path = g_build_filename(guess->project, ".env", NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = env_file_read(path, &error);
    if (!words) {
        guess->env_file_mistake = guess_own(guess, g_strdup(error->message));
        return;
    }
    guess->env_file = ".env";
    for (char **word = words; *word; word += 2) {
        guess->redis |= g_strcmp0(env_value_server(word[1]), "redis") == 0;
        add_sink(guess, word[0], word[1]);
    }
}

struct guess *guess_new(const char *project)
{
    struct guess *guess = g_new0(struct guess, 1);
    guess->project = project;
    guess->services = g_ptr_array_new_with_free_func(g_free);
    guess->sinks = g_ptr_array_new_with_free_func(g_free);
    guess->schema = g_ptr_array_new_with_free_func(g_free);
    guess->owned = g_ptr_array_new_with_free_func(g_free);
    guess->redis = guess_own(
        guess, project_shows(project, (struct sign){.dependency = "(io|go-)?redis|bull(mq)?|rq|"
                                                                  "redigo|jedis|lettuce-core|"
                                                                  "[\\w-]+-data-redis"}));
    guess_programs(guess);
    guess_migrations(guess);
    guess_pending(guess);
    guess_environment(guess);
    return guess;
}

void guess_free(struct guess *guess)
{
    g_ptr_array_unref(guess->services);
    g_ptr_array_unref(guess->sinks);
    g_ptr_array_unref(guess->schema);
    g_ptr_array_unref(guess->owned);
    g_free(guess);
}
