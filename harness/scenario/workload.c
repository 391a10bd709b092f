/* The `workload` section: a list of entries, each a mapping with one verb. */
#include "scenario/loader.h"

enum { ENTRIES_MAX = 100000 };

static reader read_together;

static bool read_peer(struct loader *loader, const struct node *node, void *member)
{
    return read_text(loader, node, member) &&
           check_name(loader, node, node->text, ROLE_SERVER | ROLE_SINK, "server or sink");
}

/* The last one makes entries of other kinds. */
enum { VERB_MESSAGES = ENTRY_KIND_COUNT, VERB_COUNT };

static const struct key verbs[VERB_COUNT + 1] = {
    [ENTRY_REQUEST] = {"request", read_request, AT(entry, request)},
    [ENTRY_PUBLISH] = {"publish", read_publish, AT(entry, publish)},
    [ENTRY_TOGETHER] = {"together", read_together, AT(entry, together)},
    [ENTRY_SQL] = {"sql", read_text, AT(entry, text)},
    [ENTRY_RUN] = {"run", read_template, AT(entry, text)},
    [ENTRY_ADVANCE] = {"advance", read_period, AT(entry, advance_us)},
    [ENTRY_DOWN] = {"down", read_peer, AT(entry, text)},
    [ENTRY_UP] = {"up", read_peer, AT(entry, text)},
    [ENTRY_CHECK] = {"check", read_checks, AT(entry, checks)},
    [VERB_MESSAGES] = {.name = "messages"},
};

static const bool can_overlap[VERB_COUNT] = {
    [ENTRY_REQUEST] = true, [ENTRY_PUBLISH] = true, [ENTRY_SQL] = true,
    [ENTRY_RUN] = true,     [VERB_MESSAGES] = true,
};

struct entry *entry_add(struct loader *loader, const struct node *node, GPtrArray *entries,
                        enum entry_kind kind)
{
    if (++loader->entry_count > ENTRIES_MAX) {
        node_set_error(node, loader->error, "the workload has more than the limit of %d entries",
                       ENTRIES_MAX);
        return NULL;
    }
    struct entry *entry = scenario_append(loader->scenario, entries, sizeof *entry);
    entry->kind = kind;
    entry->line = node->line;
    entry->together = scenario_array(loader->scenario);
    entry->checks = scenario_array(loader->scenario);
    request_init(loader->scenario, &entry->request);
    return entry;
}

static int choose_verb(struct loader *loader, const struct node *node)
{
    if (node->keys->len == 0) {
        loader_set_expected(loader, node, "an entry, such as `request: {to: api, path: /}`");
        return -1;
    }
    const char *names[VERB_COUNT];
    for (int i = 0; i < VERB_COUNT; i++)
        names[i] = verbs[i].name;
    int verb = loader_choose(loader, node->keys->pdata[0], names, VERB_COUNT, "entry");
    if (verb < 0 || node->keys->len == 1)
        return verb;
    const struct node *extra = node->keys->pdata[1];
    node_set_error(extra, loader->error,
                   "%s: found \"%s\" beside \"%s\"; indent it, or start a new entry with -",
                   loader->key, extra->text, names[verb]);
    return -1;
}

static bool read_entry(struct loader *loader, const struct node *node, GPtrArray *entries,
                       bool overlapping)
{
    int verb = choose_verb(loader, node);
    if (verb < 0)
        return false;
    if (overlapping && !can_overlap[verb])
        return LOADER_FAIL(loader, node,
                           "together: \"%s\" cannot overlap with other entries; expected request, "
                           "publish, messages, sql or run",
                           verbs[verb].name);
    loader->key = verbs[verb].name;
    const struct node *value = node->items->pdata[0];
    loader->entry_number += !overlapping;
    loader->scope = verb == ENTRY_REQUEST || verb == ENTRY_PUBLISH || verb == VERB_MESSAGES
                        ? SCOPE_MESSAGE
                        : SCOPE_SETUP;
    if (verb == VERB_MESSAGES)
        return read_messages(loader, value, entries);
    struct entry *entry = entry_add(loader, node, entries, verb);
    return entry && verbs[verb].read(loader, value, (char *)entry + verbs[verb].offset);
}

static bool read_entries(struct loader *loader, const struct node *node, GPtrArray *entries,
                         bool overlapping)
{
    if (node->kind != NODE_LIST && !node_is_null(node))
        return LOADER_EXPECTED(loader, node, "a list, each entry starting with -");
    const char *outer = loader->key;
    EACH (struct node, item, node->items) {
        if (!read_entry(loader, item, entries, overlapping))
            return false;
        loader->key = outer;
        loader->scope = SCOPE_SETUP;
    }
    return true;
}

static bool read_together(struct loader *loader, const struct node *node, void *member)
{
    if (node->items->len == 0)
        return LOADER_EXPECTED(loader, node, "a list of the entries that overlap");
    return read_entries(loader, node, *(GPtrArray **)member, true);
}

bool read_workload(struct loader *loader, const struct node *node, void *member)
{
    return read_entries(loader, node, *(GPtrArray **)member, false);
}
