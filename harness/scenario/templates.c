/* A template is a text with references. Their names are checked when the whole file has been read;
 * their values are only known in a lane. */
#include "scenario/loader.h"

#include "model/words.h"
#include "scenario/reference.h"

#include <string.h>

struct noted {
    struct node *node;
    enum scope scope;
    unsigned entry_number;
};

void note_references(struct loader *loader, const struct node *node, const char *text)
{
    if (!strstr(text, "${"))
        return;
    struct noted *noted = g_new(struct noted, 1);
    *noted = (struct noted){node_new(NODE_SCALAR, node->file, node->line, text), loader->scope,
                            loader->entry_number};
    g_ptr_array_add(loader->templates, noted);
}

void template_free(void *noted)
{
    node_unref(((struct noted *)noted)->node);
    g_free(noted);
}

void note_request(struct loader *loader, const char *name)
{
    if (!g_hash_table_contains(loader->requests, name))
        g_hash_table_insert(loader->requests, (char *)name,
                            g_memdup2(&loader->entry_number, sizeof loader->entry_number));
}

static bool check_value(struct loader *loader, const struct noted *noted, const char *name,
                        unsigned first_entry_number)
{
    const struct node *node = noted->node;
    if (noted->scope == SCOPE_SETUP)
        return LOADER_FAIL(loader, node,
                           "%s: a value from an answer can only go in a request's path, headers "
                           "and body, or in a publish's json",
                           loader->key);
    if (name_has_role(loader->scenario, name, ROLE_ANY))
        return LOADER_FAIL(loader, node,
                           "%s: \"%s\" names both a request and a service, sink or server; rename "
                           "the request",
                           loader->key, name);
    if (first_entry_number >= noted->entry_number)
        return LOADER_FAIL(loader, node,
                           "%s: \"%s\" has no answer yet; expected a request of an earlier entry",
                           loader->key, name);
    if (!scenario_quotes(loader->scenario, name))
        g_ptr_array_add(loader->scenario->quoted, scenario_text(loader->scenario, name));
    return true;
}

/* `${row.id}` may be a script's own business; `${mailer.uri}` is a slip. */
static bool check_reference(struct loader *loader, const struct noted *noted,
                            const struct reference *reference)
{
    const struct node *node = noted->node;
    const unsigned *request = g_hash_table_lookup(loader->requests, reference->name);
    bool declared = name_has_role(loader->scenario, reference->name, ROLE_ANY);
    if (reference->escaped && noted->scope != SCOPE_SETUP)
        return true;
    if (noted->scope == SCOPE_BATCH && g_str_equal(reference->name, "message"))
        return true;
    if (request && !(declared && noted->scope == SCOPE_SETUP))
        return check_value(loader, noted, reference->name, *request);
    if (reference_is_address(reference))
        return check_name(loader, node, reference->name, ROLE_ANY & ~ROLE_WORKER, "name");
    if (declared) {
        GError *cause = NULL;
        words_choose(address_parts, ADDRESS_PART_COUNT, reference->member, "part", &cause);
        return loader_blame(loader, node, cause);
    }
    return (noted->scope != SCOPE_MESSAGE && noted->scope != SCOPE_BATCH) ||
           LOADER_FAIL(loader, node,
                       "%s: no request has `name: %s`; to send this text as it is, write $%s",
                       loader->key, reference->name, loader->key);
}

bool check_templates(struct loader *loader)
{
    EACH (struct noted, noted, loader->templates) {
        g_auto(Reference) reference = {0};
        while (reference_next(&reference, noted->node->text)) {
            g_autofree char *written = g_strndup(reference.start, reference.end - reference.start);
            loader->key = written;
            bool valid = check_reference(loader, noted, &reference);
            loader->key = NULL;
            if (!valid)
                return false;
        }
    }
    return true;
}
