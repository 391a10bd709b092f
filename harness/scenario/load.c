/* The top level of a scenario file. */
#include "scenario/loader.h"

#include "scenario/text_file.h"

enum { SCENARIO_MAX_MIB = 1, DEPTH_MAX = 8 };

static bool read_fault(struct loader *loader, const struct node *node, void *member)
{
    if (!*node->text)
        return LOADER_EXPECTED(loader, node, "a list of faults, such as [kill, cut]");
    fault_set set;
    GError *cause = NULL;
    if (!fault_set_parse(node->text, &set, &cause))
        return loader_blame(loader, node, cause);
    *(fault_set *)member |= set;
    return true;
}

static bool read_faults(struct loader *loader, const struct node *node, void *member)
{
    *(fault_set *)member = 0;
    return read_each(loader, node, read_fault, member) &&
           (*(fault_set *)member || LOADER_EXPECTED(loader, node, "at least one fault"));
}

static bool read_depth(struct loader *loader, const struct node *node, void *member)
{
    return read_count(loader, node, DEPTH_MAX, member);
}

static bool read_pending(struct loader *loader, const struct node *node, void *member)
{
    loader->scenario->pending_line = node->line;
    return read_text(loader, node, member);
}

static bool read_build(struct loader *loader, const struct node *node, void *member)
{
    loader->scenario->build_line = node->line;
    return read_text(loader, node, member);
}

static bool read_parked(struct loader *loader, const struct node *node, void *member)
{
    loader->scenario->parked_line = node->line;
    return read_text(loader, node, member);
}

static bool read_violation(struct loader *loader, const struct node *node, void *member)
{
    int kind = loader_choose(loader, node, violation_kind_names, VIOLATION_KIND_COUNT, "kind");
    *(enum violation_kind *)member = MAX(kind, 0);
    loader->scenario->expects_violation = true;
    return kind >= 0;
}

/* The sections that declare names stand above those that use them. */
static const struct key scenario_keys[] = {
    {"folder", read_folder, AT(scenario, folder)},
    {"name", read_line, AT(scenario, name)},
    {"postgres", read_postgres, AT(scenario, servers)},
    {"redis", read_broker_section, AT(scenario, servers)},
    {"rabbitmq", read_broker_section, AT(scenario, servers)},
    {"kafka", read_kafka, AT(scenario, servers)},
    {"build", read_build, AT(scenario, build)},
    {"env_file", read_env_files, AT(scenario, file_env)},
    {"sinks", read_sinks, AT(scenario, sinks)},
    {"services", read_services, AT(scenario, services), .required = true},
    {"workload", read_workload, AT(scenario, workload)},
    {"pending", read_pending, AT(scenario, pending)},
    {"parked", read_parked, AT(scenario, parked)},
    {"checks", read_checks, AT(scenario, checks)},
    {"faults", read_faults, AT(scenario, faults)},
    {"depth", read_depth, AT(scenario, depth)},
    {"expect_violation", read_violation, AT(scenario, expected_violation)},
    {"recover_within", read_period, AT(scenario, recover_within_us)},
    {"settle_within", read_period, AT(scenario, settle_within_us)},
    {"max_delay", read_period, AT(scenario, max_delay_us)},
    {"outage", read_period, AT(scenario, outage_us)},
    {0},
};

struct scenario *scenario_load(const char *file, GError **error)
{
    g_autofree char *text = text_file_read(file, SCENARIO_MAX_MIB, error);
    return text ? scenario_parse(text, file, error) : NULL;
}

struct scenario *scenario_parse(const char *text, const char *file, GError **error)
{
    g_autoptr(Node) root = node_parse(text, SYNTAX_YAML, file, 1, error);
    if (!root)
        return NULL;

    g_autoptr(Scenario) scenario = scenario_new(file);
    g_autoptr(GHashTable) checks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) templates = g_ptr_array_new_with_free_func(template_free);
    g_autoptr(GHashTable) requests = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct loader loader = {
        .scenario = scenario,
        .key = "scenario",
        .checks = checks,
        .templates = templates,
        .requests = requests,
        .error = error,
    };
    if (!read_mapping(&loader, root, scenario_keys, scenario) || !check_templates(&loader))
        return NULL;
    gather_scalars(&loader, "", root);
    return g_steal_pointer(&scenario);
}
