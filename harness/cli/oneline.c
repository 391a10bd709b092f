/* From options to a scenario file. Every option is read as bytes, as a file's name is, because GLib
 * would refuse text outside ASCII in the C locale. */
#include "cli/oneline.h"

#include "cli/yaml.h"
#include "scenario/node.h"
#include "scenario/scenario.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char heading[] =
    "# Written by `crashwindow --save`, which replaces this file unless you delete this line.\n";

static struct {
    char *run, *worker, *build, *migrate, *pending, *recover_within, *save;
    char **schema, **env, **env_files, **sinks, **servers;
} given;

const GOptionEntry oneline_options[] = {
    {"run", 0, 0, G_OPTION_ARG_FILENAME, &given.run, "The shell command that starts your program",
     "CMD"},
    {"schema", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.schema,
     "A file or folder of SQL that makes its tables; repeatable", "PATH"},
    {"migrate", 0, 0, G_OPTION_ARG_FILENAME, &given.migrate,
     "A shell command that makes its tables, after --schema", "CMD"},
    {"build", 0, 0, G_OPTION_ARG_FILENAME, &given.build, "A shell command that builds it", "CMD"},
    {"worker", 0, 0, G_OPTION_ARG_FILENAME, &given.worker,
     "A second program, which does the work that the first one queues", "CMD"},
    {"env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.env, "An environment variable; repeatable",
     "NAME=VALUE"},
    {"env-file", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.env_files,
     "A file of variables; repeatable", "FILE"},
    {"sink", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.sinks,
     "An HTTP endpoint that it calls at $NAME_URL, such as mailer or bank='{dedupe: "
     "Idempotency-Key}'; repeatable",
     "NAME[=YAML]"},
    {"server", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.servers,
     "A server that it needs besides PostgreSQL, such as redis; repeatable", "NAME[=YAML]"},
    {"pending", 0, 0, G_OPTION_ARG_FILENAME, &given.pending,
     "A query for the work still owed, which lets trials end early", "SQL"},
    {"recover-within", 0, 0, G_OPTION_ARG_FILENAME, &given.recover_within,
     "How long it may take to recover, on its own clock (default: 6h)", "TIME"},
    {"save", 0, 0, G_OPTION_ARG_FILENAME, &given.save,
     "Keep the scenario in this file, for `crashwindow run`", "FILE"},
    G_OPTION_ENTRY_NULL,
};

json_t *oneline_section(json_t *parent, const char *key)
{
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

void oneline_set(json_t *mapping, const char *key, const char *text)
{
    if (text)
        json_object_set_new(mapping, key, json_string(text));
}

void oneline_set_list(json_t *mapping, const char *key, char **texts)
{
    if (texts)
        json_object_set_new(mapping, key, json_array());
    for (; texts && *texts; texts++)
        json_array_append_new(json_object_get(mapping, key), json_string(*texts));
}

void oneline_set_split(json_t *mapping, const char *key, const char *commas)
{
    g_auto(GStrv) words = commas ? g_regex_split_simple(" *, *", commas, 0, 0) : NULL;
    oneline_set_list(mapping, key, words);
}

void oneline_set_count(json_t *mapping, const char *key, const char *text)
{
    gint64 count;
    if (text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &count, NULL))
        json_object_set_new(mapping, key, json_integer(count));
    else
        oneline_set(mapping, key, text);
}

bool oneline_headers(json_t *request, char **headers, GError **error)
{
    for (; headers && *headers; headers++) {
        g_auto(GStrv) parts = g_strsplit(*headers, ":", 2);
        if (g_strv_length(parts) < 2)
            return FAIL(error, "--header: expected 'Name: value'");
        oneline_set(oneline_section(request, "headers"), parts[0], g_strstrip(parts[1]));
    }
    return true;
}

/* Each word is NAME or NAME=YAML. */
static bool add_named(json_t *section, const char *option, char **words, GError **error)
{
    for (; *words; words++) {
        g_auto(GStrv) parts = g_strsplit(*words, "=", 2);
        if (!parts[0])
            return FAIL(error, "%s: expected a name", option);
        g_autoptr(Node) node =
            node_parse(parts[1] ? parts[1] : "{}", SYNTAX_YAML, option, 1, error);
        g_autofree char *text = node ? node_to_json(node, error) : NULL;
        if (!text)
            return false;
        g_autoptr(json_t) keys = json_loads(text, 0, NULL);
        if (!json_is_object(keys))
            return FAIL(error, "%s: expected a scenario's keys after \"%s=\", as {key: value}",
                        option, parts[0]);
        json_object_set(section, parts[0], keys);
    }
    return true;
}

static json_t *environment(json_t *sinks, GError **error)
{
    g_autoptr(json_t) env = json_object();
    const char *sink;
    json_t *keys;
    json_object_foreach (sinks, sink, keys) {
        g_autofree char *upper = g_strdelimit(g_ascii_strup(sink, -1), "-", '_');
        g_autofree char *name = g_strconcat(upper, "_URL", NULL);
        json_object_set_new(env, name, json_sprintf("${%s.url}", sink));
    }
    for (char **word = given.env; word && *word; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
        if (g_strv_length(parts) < 2) {
            (void)FAIL(error,
                       "--env: expected NAME=VALUE; your own variables are passed on anyway");
            return NULL;
        }
        oneline_set(env, parts[0], parts[1]);
    }
    return g_steal_pointer(&env);
}

static void add_service(json_t *scenario, const char *name, const char *run, json_t *env)
{
    json_t *service = oneline_section(oneline_section(scenario, "services"), name);
    oneline_set(service, "run", run);
    if (json_object_size(env))
        json_object_set_new(service, "env", json_copy(env));
}

/* An option of `run` that a scenario can say too is moved there, so that `--save` keeps it. */
static char *take_run_option(const char *name)
{
    const GOptionEntry *option = run_command.options;
    while (!g_str_equal(option->long_name, name))
        option++;
    return g_steal_pointer((char **)option->arg_data);
}

json_t *oneline_scenario(const char *name, GError **error)
{
    if (!given.run) {
        (void)FAIL(error, "--run is missing: give the command that starts your program");
        return NULL;
    }
    g_autoptr(json_t) scenario = json_pack("{ss ss}", "name", name, "folder", ".");
    oneline_set(scenario, "build", given.build);
    oneline_set_list(scenario, "env_file", given.env_files);
    if ((given.servers && !add_named(scenario, "--server", given.servers, error)) ||
        (given.sinks &&
         !add_named(oneline_section(scenario, "sinks"), "--sink", given.sinks, error)))
        return NULL;
    oneline_set_list(oneline_section(scenario, "postgres"), "schema", given.schema);
    oneline_set(oneline_section(scenario, "postgres"), "migrate", given.migrate);
    g_autoptr(json_t) env = environment(json_object_get(scenario, "sinks"), error);
    if (!env)
        return NULL;
    add_service(scenario, name, given.run, env);
    if (given.worker)
        add_service(scenario, "worker", given.worker, env);
    oneline_set(scenario, "pending", given.pending);
    oneline_set(scenario, "recover_within", given.recover_within);
    g_autofree char *faults = take_run_option("faults");
    g_autofree char *depth = take_run_option("depth");
    oneline_set_split(scenario, "faults", faults);
    oneline_set_count(scenario, "depth", depth);
    return g_steal_pointer(&scenario);
}

/* Relative, so that a saved scenario works in any checkout. */
static char *way_from(const char *file, const char *goal)
{
    g_autoptr(GString) way = g_string_new(".");
    g_autofree char *folder = g_canonicalize_filename(file, NULL);
    g_autofree char *inside = g_strconcat(goal, "/", NULL);
    size_t length;
    for (;; g_string_append(way, "/..")) {
        *strrchr(folder, '/') = '\0';
        length = strlen(folder);
        if (g_str_has_prefix(inside, folder) && inside[length] == '/')
            break;
    }
    g_string_append(way, goal + length);
    return g_strdup(way->str + (way->len > 2 ? 2 : 0));
}

static char *text_of(json_t *scenario, GError **error)
{
    g_autofree char *here = g_canonicalize_filename(".", NULL);
    g_autofree char *folder = given.save ? way_from(given.save, here) : g_strdup(here);
    if (!g_utf8_validate(folder, -1, NULL)) {
        (void)FAIL(error, "the name of the current folder is not UTF-8");
        return NULL;
    }
    oneline_set(scenario, "folder", folder);
    if (g_str_equal(folder, "."))
        json_object_del(scenario, "folder");
    GString *yaml = g_string_new(heading);
    yaml_put_mapping(yaml, scenario);
    return g_string_free(yaml, false);
}

/* A replay needs the file. It may hold secrets from `--env`, so it is kept out of `--out`. */
static char *private_file(const char *name, const char *text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strdup_printf("%s/crashwindow/%s-%.10s.yaml", g_get_user_cache_dir(), name, digest);
}

/* The user wrote options, not lines, so a mistake loses its place in the file. */
static bool check_text(const char *file, const char *text, GError **error)
{
    g_autoptr(GError) mistake = NULL;
    g_autoptr(Scenario) loaded = scenario_parse(text, file, &mistake);
    if (loaded)
        return true;
    const char *message = mistake->message;
    if (g_str_has_prefix(message, file) && message[strlen(file)] == ':') {
        message += strlen(file);
        message += strspn(message, ": 0123456789");
    }
    return FAIL(error, "%s", message);
}

static bool write_text(const char *file, const char *text, GError **error)
{
    g_autofree char *old = NULL;
    if (g_file_test(file, G_FILE_TEST_EXISTS) &&
        !(g_file_test(file, G_FILE_TEST_IS_REGULAR) &&
          g_file_get_contents(file, &old, NULL, NULL) && g_str_has_prefix(old, heading)))
        return FAIL(error, "--save: %s exists, and is not marked as one to replace", file);
    g_autofree char *folder = g_path_get_dirname(file);
    if (g_mkdir_with_parents(folder, given.save ? 0777 : 0700) != 0)
        return FAIL(error, "cannot make %s: %s", folder, g_strerror(errno));
    return g_file_set_contents_full(file, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                    given.save ? 0666 : 0600, error);
}

enum verdict oneline_run(json_t *scenario, GError **error)
{
    g_autofree char *text = text_of(scenario, error);
    if (!text)
        return VERDICT_INCONCLUSIVE;
    const char *name = json_string_value(json_object_get(scenario, "name"));
    g_autofree char *file = given.save ? g_strdup(given.save) : private_file(name, text);
    if (!check_text(file, text, error) || !write_text(file, text, error))
        return VERDICT_INCONCLUSIVE;
    if (given.save)
        printf("Wrote %s, for `crashwindow run`.\n", file);
    return run_command.run((char *[]){file, NULL}, error);
}
