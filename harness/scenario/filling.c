/* Replaces references with their values. A value comes from the service under test, so it is
 * written in the form that keeps it one piece of text in the place where it lands. */
#include "scenario/loader.h"

#include "scenario/reference.h"

#include <string.h>

char *scenario_expand(const char *text, address_resolver resolve, void *context)
{
    GString *expanded = g_string_new(NULL);
    const char *rest = text;
    for (struct reference reference = {0}; reference_next(&reference, text);) {
        if (!reference_is_address(&reference))
            continue;
        g_autofree char *value = resolve(reference.name, reference.member, context);
        g_string_append_len(expanded, rest, reference.start - rest);
        g_string_append(expanded, value);
        rest = reference.end;
    }
    return g_string_free(g_string_append(expanded, rest), false);
}

struct draft {
    GString *text;
    const char *rest;  /* Of the template. */
    const char *quote; /* What opened the JSON string that `rest` is in, or NULL. */
};

static void copy_until(struct draft *draft, const char *end)
{
    g_string_append_len(draft->text, draft->rest, end - draft->rest);
    for (const char *at = draft->rest; at < end; at++)
        if (*at == '\\')
            at++;
        else if (*at == '"')
            draft->quote = draft->quote ? NULL : at;
    draft->rest = end;
}

/* A key stays a string. */
static bool is_whole_value(const struct draft *draft, const struct reference *reference)
{
    const char *end = reference->end;
    return draft->quote == reference->start - 1 && *end == '"' &&
           end[1 + strspn(end + 1, " \t\r\n")] != ':';
}

static void put_json(struct draft *draft, const struct reference *reference, const char *text,
                     const char *json)
{
    if (draft->quote && is_whole_value(draft, reference)) {
        g_string_truncate(draft->text, draft->text->len - 1);
        draft->rest++;
        draft->quote = NULL;
    }
    if (!draft->quote) {
        g_string_append(draft->text, json);
        return;
    }
    g_autofree char *quoted = node_to_json(&(struct node){.text = (char *)text}, NULL);
    g_string_append_len(draft->text, quoted + 1, (gssize)strlen(quoted) - 2);
}

static bool put_value(struct draft *draft, const struct reference *reference,
                      const struct node *value, enum landing landing, GError **error)
{
    g_autofree char *json = node_to_json(value, error);
    if (!json)
        return false;
    const char *text = value->kind == NODE_SCALAR ? value->text : json;
    if (landing == LANDING_HEADER && has_control_character(text))
        return FAIL(error, "its value has a control character, which a header cannot hold");
    if (landing == LANDING_JSON)
        put_json(draft, reference, text, json);
    else if (landing == LANDING_URL)
        g_string_append_uri_escaped(draft->text, text, NULL, false);
    else
        g_string_append(draft->text, text);
    return true;
}

static const struct node *member_at(const struct node *node, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    for (char **name = names; *name && node; name++) {
        guint64 index;
        if (node->kind == NODE_LIST &&
            g_ascii_string_to_unsigned(*name, 10, 0, G_MAXINT, &index, NULL))
            node = index < node->items->len ? node->items->pdata[index] : NULL;
        else
            node = node_get(node, *name);
    }
    return node;
}

/* Read as nodes, not by Jansson, so that a number keeps its digits. */
static bool put_member(struct draft *draft, const struct reference *reference, const char *answer,
                       enum landing landing, GError **error)
{
    if (!answer)
        return FAIL(error, "\"%s\" got no answer", reference->name);
    g_autoptr(Node) root = node_parse(answer, SYNTAX_JSON, reference->name, 1, NULL);
    const struct node *value = member_at(root, reference->member);
    if (value)
        return put_value(draft, reference, value, landing, error);
    g_autofree char *excerpt = text_excerpt(answer, strlen(answer), 200);
    return FAIL(error, "the answer to \"%s\" %s: %s", reference->name,
                root ? "has no such member" : "is not JSON", *excerpt ? excerpt : "it is empty");
}

char *scenario_fill(const struct scenario *scenario, const char *text, enum landing landing,
                    const struct sources *sources, GError **error)
{
    g_autoptr(GString) filled = g_string_new(NULL);
    struct draft draft = {filled, text, NULL};
    g_auto(Reference) reference = {0};
    while (reference_next(&reference, text)) {
        copy_until(&draft, reference.start);
        if (reference.escaped) {
            draft.rest++;
        } else if (scenario_quotes(scenario, reference.name)) {
            draft.rest = reference.end;
            const char *answer = sources->answer(reference.name, sources->context);
            if (!put_member(&draft, &reference, answer, landing, error)) {
                g_prefix_error(error, "${%s.%s}: ", reference.name, reference.member);
                return NULL;
            }
        } else if (reference_is_address(&reference)) {
            g_autofree char *address =
                sources->address(reference.name, reference.member, sources->context);
            g_string_append(filled, address);
            draft.rest = reference.end;
        }
    }
    return g_strdup(g_string_append(filled, draft.rest)->str);
}

char *fill_from_message(const char *text, const char *message, enum landing landing, GError **error)
{
    g_autoptr(GString) filled = g_string_new(NULL);
    struct draft draft = {filled, text, NULL};
    g_auto(Reference) reference = {0};
    while (reference_next(&reference, text)) {
        if (reference.escaped || !g_str_equal(reference.name, "message"))
            continue;
        copy_until(&draft, reference.start);
        draft.rest = reference.end;
        g_autoptr(Node) root = node_parse(message, SYNTAX_JSON, "message", 1, NULL);
        const struct node *value = member_at(root, reference.member);
        if (!(value ? put_value(&draft, &reference, value, landing, error)
                    : FAIL(error, "the message has no such member"))) {
            g_prefix_error(error, "${message.%s}: ", reference.member);
            return NULL;
        }
    }
    return g_strdup(g_string_append(filled, draft.rest)->str);
}
