/* An address is `${NAME.url}`, `${NAME.host}` or `${NAME.port}`. The loader checks its name; its
 * value is only known in a lane. */
#include "scenario/loader.h"

#include "model/words.h"

#include <string.h>

static const char *const parts[] = {"url", "host", "port"};

struct address {
    const char *start, *end;
    char *name, *part;
};

static void address_clear(struct address *address)
{
    g_clear_pointer(&address->name, g_free);
    g_clear_pointer(&address->part, g_free);
}

/* Moves to the first `${word.word}` from `address->end` on. After the last, nothing is held. */
static bool address_next(struct address *address)
{
    address_clear(address);
    for (const char *at = address->end; (at = strstr(at, "${")); at += 2) {
        const char *name = at + 2;
        const char *dot = name + strspn(name, NAME_CHARACTERS);
        if (dot == name || *dot != '.')
            continue;
        size_t part_size = strspn(dot + 1, NAME_CHARACTERS);
        if (dot[1 + part_size] != '}')
            continue;
        *address = (struct address){at, dot + part_size + 2, g_strndup(name, dot - name),
                                    g_strndup(dot + 1, part_size)};
        return true;
    }
    return false;
}

static bool has_known_part(const struct address *address)
{
    return words_index(parts, G_N_ELEMENTS(parts), address->part) >= 0;
}

char *scenario_expand(const char *text, address_resolver resolve, void *context)
{
    GString *expanded = g_string_new(NULL);
    for (struct address address = {.end = text}; address_next(&address);) {
        if (!has_known_part(&address))
            continue;
        g_autofree char *value = resolve(address.name, address.part, context);
        g_string_append_len(expanded, text, address.start - text);
        g_string_append(expanded, value);
        text = address.end;
    }
    return g_string_free(g_string_append(expanded, text), false);
}

void note_addresses(struct loader *loader, const struct node *node, const char *text)
{
    if (strstr(text, "${"))
        g_ptr_array_add(loader->templates, node_new(NODE_SCALAR, node->file, node->line, text));
}

/* `${row.id}` may be a script's own business; `${mailer.uri}` is a slip. */
static bool check_address(struct loader *loader, const struct node *node,
                          const struct address *address)
{
    g_autofree char *written = g_strndup(address->start, address->end - address->start);
    loader->key = written;
    GError *cause = NULL;
    bool valid = true;
    if (has_known_part(address))
        valid = check_name(loader, node, address->name, ROLE_ANY & ~ROLE_WORKER, "name");
    else if (name_has_role(loader->scenario, address->name, ROLE_ANY) &&
             words_choose(parts, G_N_ELEMENTS(parts), address->part, "part", &cause) < 0)
        valid = loader_blame(loader, node, cause);
    loader->key = NULL;
    return valid;
}

bool check_addresses(struct loader *loader)
{
    EACH (struct node, node, loader->templates) {
        for (struct address address = {.end = node->text}; address_next(&address);) {
            if (!check_address(loader, node, &address)) {
                address_clear(&address);
                return false;
            }
        }
    }
    return true;
}
