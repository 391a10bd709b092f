/* Named checks, under `checks` or midway in the workload. */
#include "scenario/loader.h"

#include <string.h>

static const char *const built_in[] = {"progress", "receipts", NULL};

/* In the order of enum check_kind. */
static const char *const kind_keys[CHECK_KIND_COUNT + 1] = {
    "sql", "none", "delivery", "same_as_clean", "run", "outcome", "idempotent",
};

static bool read_promise(struct loader *loader, const struct node *node, void *member)
{
    static const char *const names[] = {
        [PROMISE_EFFECTIVELY_ONCE] = "effectively-once",
        [PROMISE_AT_LEAST_ONCE] = "at-least-once",
        [PROMISE_AT_MOST_ONCE] = "at-most-once",
    };
    if (strcmp(node->text, "exactly-once") == 0)
        return LOADER_FAIL(loader, node,
                           "promise: no sender can keep exactly-once. If it dies between sending "
                           "and recording that it sent, it must send again or risk a loss. Use "
                           "effectively-once (attempts may repeat, but the receiver applies one), "
                           "at-least-once or at-most-once");
    int promise = loader_choose(loader, node, names, G_N_ELEMENTS(names), "promise");
    *(enum promise *)member = MAX(promise, 0);
    return promise >= 0;
}

static const struct key delivery_keys[] = {
    {"expected", read_text, AT(delivery_spec, expected), .required = true},
    {"attempts", read_text, AT(delivery_spec, attempts)},
    {"effects", read_text, AT(delivery_spec, effects), .required = true},
    {"promise", read_promise, AT(delivery_spec, promise)},
    {"ordered", read_boolean, AT(delivery_spec, ordered)},
    {0},
};

static bool read_delivery(struct loader *loader, const struct node *node, void *member)
{
    return read_mapping(loader, node, delivery_keys, member);
}

static bool read_is(struct loader *loader, const struct node *node, void *member)
{
    if (node->kind != NODE_SCALAR)
        return LOADER_EXPECTED(loader, node, "one value, as PostgreSQL prints it");
    return node_is_null(node) || read_string(loader, node, member);
}

static bool read_pattern(struct loader *loader, const struct node *node, void *patterns)
{
    char *pattern;
    if (!read_line(loader, node, &pattern))
        return false;
    g_ptr_array_add(patterns, pattern);
    return true;
}

static bool read_ignore(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_pattern, *(GPtrArray **)member);
}

static const struct key outcome_keys[] = {
    {"effects", read_text, AT(check_spec, text)},
    {"ignore", read_ignore, AT(check_spec, ignore)},
    {0},
};

static bool read_outcome(struct loader *loader, const struct node *node, void *member)
{
    struct check_spec *check = member;
    struct scenario *scenario = loader->scenario;
    check->ignore = scenario_array(scenario);
    if (!read_mapping(loader, node, outcome_keys, check) ||
        !check_one_of(loader, node, (const char *[]){"effects", "ignore", NULL}, false))
        return false;
    if (scenario->outcome || !g_ptr_array_find(scenario->checks, check, NULL))
        return LOADER_FAIL(loader, node,
                           "outcome: a scenario has one such check at most, under `checks`");
    scenario->outcome = check;
    return true;
}

static const struct key check_keys[] = {
    {"sql", read_text, AT(check_spec, text)},
    {"is", read_is, AT(check_spec, is)},
    {"none", read_text, AT(check_spec, text)},
    {"delivery", read_delivery, AT(check_spec, delivery)},
    {"same_as_clean", read_text, AT(check_spec, text)},
    {"run", read_template, AT(check_spec, text)},
    {"outcome", read_outcome, WHOLE},
    {"idempotent", read_idempotent, AT(check_spec, idempotent)},
    {0},
};

static bool read_kind(struct loader *loader, const struct node *node, struct check_spec *check)
{
    const struct node *is = node_get(node, "is");
    if (is && !node_get(node, "sql"))
        return LOADER_FAIL(loader, is, "%s: \"is\" needs \"sql\", the query whose value it gives",
                           check->name);
    if (!check_one_of(loader, node, kind_keys, true))
        return false;
    while (!node_get(node, kind_keys[check->kind]))
        check->kind++;
    if (check->kind == CHECK_IS && !is)
        return LOADER_FAIL(loader, node,
                           "%s: \"sql\" needs \"is\", the value to expect; for a query that must "
                           "find no row, use \"none\"",
                           check->name);
    return true;
}

static bool read_check(struct loader *loader, const struct node *name, const struct node *node,
                       void *checks)
{
    if (g_strv_contains(built_in, name->text))
        return LOADER_FAIL(loader, name, "\"%s\" is a check that always runs; choose another name",
                           name->text);
    const struct check_spec *first = g_hash_table_lookup(loader->checks, name->text);
    if (first)
        return LOADER_FAIL(loader, name, "\"%s\" already names the check on line %d", name->text,
                           first->line);
    if (node_get(node, "idempotent") && checks != loader->scenario->checks)
        return LOADER_FAIL(
            loader, name, "%s: an \"idempotent\" check follows the workload; put it under `checks`",
            name->text);
    struct check_spec *check = scenario_append(loader->scenario, checks, sizeof *check);
    check->name = scenario_text(loader->scenario, name->text);
    check->line = name->line;
    g_hash_table_insert(loader->checks, check->name, check);
    return read_mapping(loader, node, check_keys, check) && read_kind(loader, node, check);
}

bool read_checks(struct loader *loader, const struct node *node, void *member)
{
    return read_named(loader, node, read_check, *(GPtrArray **)member);
}
