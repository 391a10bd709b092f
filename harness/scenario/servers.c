/* The servers' sections. */
#include "scenario/loader.h"

#include <string.h>

struct server_spec *server_add(struct scenario *scenario, const char *name)
{
    struct server_spec *server = scenario_append(scenario, scenario->servers, sizeof *server);
    server->name = scenario_text(scenario, name);
    server->settings = scenario_array(scenario);
    server->schema_files = scenario_array(scenario);
    server->topics = scenario_array(scenario);
    return server;
}

static bool read_setting(struct loader *loader, const struct node *name, const struct node *node,
                         void *settings)
{
    char *value;
    if (name->text[strspn(name->text, NAME_CHARACTERS ".")])
        return LOADER_EXPECTED(loader, name, "a setting's name: letters, digits, _, - and .");
    if (has_control_character(node->text))
        return LOADER_EXPECTED(loader, node, "one line without control characters");
    if (!read_string(loader, node, &value))
        return false;
    pairs_add(loader, settings, name->text, value);
    return true;
}

static bool read_settings(struct loader *loader, const struct node *node, void *member)
{
    return read_named(loader, node, read_setting, *(GPtrArray **)member);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool add_schema_folder(struct loader *loader, const struct node *node, const char *path,
                              GPtrArray *files)
{
    GError *cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &cause);
    if (!folder)
        return loader_blame(loader, node, cause);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(folder));)
        if (name[0] != '.' && g_str_has_suffix(name, ".sql"))
            g_ptr_array_add(
                found, scenario_own(loader->scenario, g_build_filename(path, name, NULL), g_free));
    if (found->len == 0)
        return LOADER_FAIL(loader, node, "schema: the folder %s has no *.sql file", path);
    g_ptr_array_sort(found, compare_paths);
    g_ptr_array_extend(files, found, NULL, NULL);
    return true;
}

static bool read_schema_path(struct loader *loader, const struct node *node, void *files)
{
    char *path;
    if (!read_file(loader, node, &path))
        return false;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_schema_folder(loader, node, path, files);
    g_ptr_array_add(files, path);
    return true;
}

static bool read_schema(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_schema_path, *(GPtrArray **)member);
}

static bool read_version(struct loader *loader, const struct node *node, void *member)
{
    guint64 version;
    if (!g_ascii_string_to_unsigned(node->text, 10, POSTGRES_OLDEST, 99, &version, NULL))
        return LOADER_EXPECTED(loader, node, "a major version, 15 or later");
    *(unsigned *)member = version;
    return true;
}

/* It goes unescaped into a URL and into SQL. */
static bool read_database(struct loader *loader, const struct node *node, void *member)
{
    enum { LENGTH_MAX = 63 };
    const char *name = node->text;
    if (name[strspn(name, NAME_CHARACTERS)] || strlen(name) > LENGTH_MAX)
        return LOADER_EXPECTED(loader, node, "up to 63 letters, digits, _ and -");
    if (g_str_equal(name, "template0") || g_str_equal(name, "template1"))
        return LOADER_EXPECTED(loader, node, "a name that is not one of the server's templates");
    return read_text(loader, node, member);
}

static const struct key postgres_keys[] = {
    {"version", read_version, AT(server_spec, version)},
    {"database", read_database, AT(server_spec, database)},
    {"schema", read_schema, AT(server_spec, schema_files)},
    {"migrate", read_template, AT(server_spec, migrate)},
    {"settings", read_settings, AT(server_spec, settings)},
    {"setup", read_template, AT(server_spec, setup)},
    {0},
};

static const struct key broker_keys[] = {
    {"settings", read_settings, AT(server_spec, settings)},
    {"setup", read_template, AT(server_spec, setup)},
    {0},
};

bool read_postgres(struct loader *loader, const struct node *node, void *member)
{
    return read_mapping(loader, node, postgres_keys, (*(GPtrArray **)member)->pdata[0]);
}

bool read_broker_section(struct loader *loader, const struct node *node, void *)
{
    return read_mapping(loader, node, broker_keys, server_add(loader->scenario, loader->key));
}

/* Kafka's own rule for a name. */
static struct topic_spec *add_topic(struct loader *loader, const struct node *node,
                                    GPtrArray *topics)
{
    enum { LENGTH_MAX = 249 };
    const char *name = node->text;
    EACH (struct topic_spec, topic, topics)
        if (g_str_equal(topic->name, name))
            return topic;
    if (!*name || name[strspn(name, NAME_CHARACTERS ".")] || strlen(name) > LENGTH_MAX) {
        (void)LOADER_EXPECTED(loader, node,
                              "a topic's name: up to 249 letters, digits, _, - and .");
        return NULL;
    }
    struct topic_spec *topic = scenario_append(loader->scenario, topics, sizeof *topic);
    topic->name = scenario_text(loader->scenario, name);
    return topic;
}

bool note_topic(struct loader *loader, const struct node *node, const char *broker)
{
    EACH (struct server_spec, server, loader->scenario->servers)
        if (g_str_equal(server->name, broker) && g_str_equal(broker, "kafka"))
            return add_topic(loader, node, server->topics) != NULL;
    return true;
}

static bool read_partitions(struct loader *loader, const struct node *name, const struct node *node,
                            void *topics)
{
    enum { PARTITIONS_MAX = 100 };
    struct topic_spec *topic = add_topic(loader, name, topics);
    return topic && read_count(loader, node, PARTITIONS_MAX, &topic->partitions);
}

static bool read_topics(struct loader *loader, const struct node *node, void *member)
{
    return read_named(loader, node, read_partitions, *(GPtrArray **)member);
}

bool read_kafka(struct loader *loader, const struct node *node, void *)
{
    static const struct key keys[] = {
        {"topics", read_topics, AT(server_spec, topics)},
        {"settings", read_settings, AT(server_spec, settings)},
        {"setup", read_template, AT(server_spec, setup)},
        {0},
    };
    return read_mapping(loader, node, keys, server_add(loader->scenario, loader->key));
}
