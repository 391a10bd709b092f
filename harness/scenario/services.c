/* The `services` section: the programs under test. */
#include "scenario/loader.h"

#include "scenario/env_file.h"

#include <string.h>

enum { REPLICAS_MAX = 16 };

static bool read_replicas(struct loader *loader, const struct node *node, void *member)
{
    return read_count(loader, node, REPLICAS_MAX, member);
}

static bool read_restart(struct loader *loader, const struct node *node, void *member)
{
    static const char *const policies[] = {"always", "never"};
    int policy = loader_choose(loader, node, policies, G_N_ELEMENTS(policies), "policy");
    *(bool *)member = policy == 0;
    return policy >= 0;
}

static bool read_variable(struct loader *loader, const struct node *name, const struct node *node,
                          void *env)
{
    char *value;
    if (strchr(name->text, '='))
        return LOADER_EXPECTED(loader, name, "NAME: value, without =");
    if (!read_string(loader, node, &value))
        return false;
    note_references(loader, node, value);
    pairs_add(loader, env, name->text, value);
    return true;
}

static bool read_env(struct loader *loader, const struct node *node, void *member)
{
    return read_named(loader, node, read_variable, *(GPtrArray **)member);
}

static bool read_env_file(struct loader *loader, const struct node *node, void *env)
{
    char *path;
    if (!read_file(loader, node, &path))
        return false;
    g_auto(GStrv) words = env_file_read(path, loader->error);
    for (char **word = words; word && *word; word += 2)
        pairs_add(loader, env, word[0], word[1]);
    return words != NULL;
}

bool read_env_files(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_env_file, *(GPtrArray **)member);
}

static const struct key ready_keys[] = {
    {"http", read_http_path, AT(service_spec, ready_http)},
    {"log", read_text, AT(service_spec, ready_log)},
    {"sql", read_text, AT(service_spec, ready_sql)},
    {0},
};

static bool read_ready(struct loader *loader, const struct node *node, void *member)
{
    const struct service_spec *service = member;
    if (!read_mapping(loader, node, ready_keys, member))
        return false;
    if (node->keys->len == 0)
        return LOADER_EXPECTED(loader, node, "a mapping with http, log or sql");
    if (service->ready_http && !service->http)
        return LOADER_FAIL(loader, node, "ready: an http path needs `http: true` on the service");
    return true;
}

static const struct key service_keys[] = {
    {"run", read_template, AT(service_spec, run), .required = true},
    {"cwd", read_folder, AT(service_spec, cwd)},
    {"http", read_boolean, AT(service_spec, http)},
    {"replicas", read_replicas, AT(service_spec, replicas)},
    {"restart", read_restart, AT(service_spec, restart)},
    {"env", read_env, AT(service_spec, env)},
    {"env_file", read_env_files, AT(service_spec, file_env)},
    {"ready", read_ready, WHOLE},
    {"grace", read_duration, AT(service_spec, grace_us)},
    {0},
};

static bool read_service(struct loader *loader, const struct node *name, const struct node *node,
                         void *services)
{
    struct service_spec read = {
        .cwd = loader->scenario->folder,
        .replicas = 1,
        .restart = true,
        .env = scenario_array(loader->scenario),
        .file_env = scenario_array(loader->scenario),
        .grace_us = 30 * SECOND_US,
        .line = name->line,
    };
    if (!read_new_name(loader, name, &read.name) ||
        !read_mapping(loader, node, service_keys, &read))
        return false;
    *(struct service_spec *)scenario_append(loader->scenario, services, sizeof read) = read;
    return true;
}

bool read_services(struct loader *loader, const struct node *node, void *member)
{
    if (node->items->len == 0)
        return LOADER_EXPECTED(loader, node, "at least one service, such as `api: {run: ./api}`");
    return read_named(loader, node, read_service, *(GPtrArray **)member);
}
