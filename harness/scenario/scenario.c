/* A scenario is built once and never changed, so one list owns all its parts. That lets parts be
 * shared, and lets a load stop anywhere. */
#include "scenario/loader.h"

#include <string.h>

struct owned {
    void *pointer;
    GDestroyNotify destroy;
};

static void owned_clear(void *pointer)
{
    struct owned *owned = pointer;
    owned->destroy(owned->pointer);
}

void *scenario_own(struct scenario *scenario, void *pointer, GDestroyNotify destroy)
{
    struct owned owned = {pointer, destroy};
    g_array_append_val(scenario->owned, owned);
    return pointer;
}

char *scenario_text(struct scenario *scenario, const char *text)
{
    return scenario_own(scenario, g_strdup(text), g_free);
}

GPtrArray *scenario_array(struct scenario *scenario)
{
    return scenario_own(scenario, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

void *scenario_append(struct scenario *scenario, GPtrArray *array, size_t size)
{
    void *member = scenario_own(scenario, g_malloc0(size), g_free);
    g_ptr_array_add(array, member);
    return member;
}

static char *default_name(const char *path, const char *folder)
{
    char *name = g_path_get_basename(path);
    char *extension = strrchr(name, '.');
    if (extension && extension != name)
        *extension = '\0';
    if (strcmp(name, "scenario") != 0 && strcmp(name, "crashwindow") != 0)
        return name;
    g_free(name);
    return g_path_get_basename(folder);
}

struct scenario *scenario_new(const char *file)
{
    struct scenario *scenario = g_new0(struct scenario, 1);
    scenario->owned = g_array_new(false, false, sizeof(struct owned));
    g_array_set_clear_func(scenario->owned, owned_clear);

    g_autofree char *path = g_canonicalize_filename(file, NULL);
    scenario->file = scenario_text(scenario, file);
    scenario->folder = scenario_own(scenario, g_path_get_dirname(path), g_free);
    scenario->name = scenario_own(scenario, default_name(path, scenario->folder), g_free);
    scenario->servers = scenario_array(scenario);
    scenario->file_env = scenario_array(scenario);
    scenario->scalars = scenario_array(scenario);
    scenario->quoted = scenario_array(scenario);
    scenario->sinks = scenario_array(scenario);
    scenario->services = scenario_array(scenario);
    scenario->workload = scenario_array(scenario);
    scenario->checks = scenario_array(scenario);
    scenario->faults = (FAULT_BIT(FAULT_KIND_COUNT) - 1) & ~FAULT_BIT(FAULT_REORDER);
    scenario->depth = 1;
    scenario->recover_within_us = 6 * HOUR_US;
    scenario->settle_within_us = MINUTE_US;
    scenario->max_delay_us = HOUR_US;
    scenario->outage_us = 10 * MINUTE_US;
    server_add(scenario, "postgres")->database = scenario_text(scenario, "postgres");
    return scenario;
}

void scenario_free(struct scenario *scenario)
{
    if (!scenario)
        return;
    g_array_unref(scenario->owned);
    g_free(scenario);
}

bool scenario_quotes(const struct scenario *scenario, const char *name)
{
    return g_ptr_array_find_with_equal_func(scenario->quoted, name, g_str_equal, NULL);
}

const struct service_spec *scenario_service(const struct scenario *scenario, const char *name)
{
    EACH (struct service_spec, service, scenario->services)
        if (strcmp(service->name, name) == 0)
            return service;
    return NULL;
}
