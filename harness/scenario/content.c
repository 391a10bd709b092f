#include "scenario/content.h"

#include "scenario/loader.h"

#include <string.h>

char *text_count_up(const char *text, unsigned steps)
{
    static const char *const wheels[] = {G_CSET_DIGITS, "abcdef", "ghijklmnopqrstuvwxyz", "ABCDEF",
                                         "GHIJKLMNOPQRSTUVWXYZ"};
    GString *counted = g_string_new(text);
    const char *domain = strrchr(text, '@');
    size_t end = domain ? (size_t)(domain - text) : counted->len;
    for (size_t i = end; i-- > 0 && steps > 0;)
        for (size_t w = 0; w < G_N_ELEMENTS(wheels); w++) {
            const char *place = strchr(wheels[w], text[i]);
            if (!place)
                continue;
            size_t sum = (size_t)(place - wheels[w]) + steps, size = strlen(wheels[w]);
            counted->str[i] = wheels[w][sum % size];
            steps = (unsigned)(sum / size);
        }
    if (steps > 0) {
        g_autofree char *carry = g_strdup_printf("%u", steps);
        g_string_insert(counted, *text == '-', carry);
    }
    return g_string_free(counted, false);
}

/* Its value is not known yet, and its text must stay as it is for the lane to find it. */
static bool has_reference(const char *text)
{
    return strstr(text, "${") != NULL;
}

static struct node *form_word(const char *encoded)
{
    g_autofree char *spaced = g_strdelimit(g_strdup(encoded), "+", ' ');
    g_autofree char *text = g_uri_unescape_string(spaced, NULL);
    if (!text || has_reference(text) != has_reference(encoded))
        return NULL;
    return node_new(NODE_SCALAR, "", 0, has_reference(encoded) ? encoded : text);
}

static struct node *form_parse(const char *text)
{
    g_autoptr(Node) form = node_new(NODE_MAPPING, "", 0, "");
    g_auto(GStrv) fields = g_strsplit(text, "&", -1);
    for (char **field = fields; *field; field++) {
        g_auto(GStrv) halves = g_strsplit(*field, "=", 2);
        g_autoptr(Node) name = halves[0] && halves[1] ? form_word(halves[0]) : NULL;
        struct node *value = name ? form_word(halves[1]) : NULL;
        if (!value)
            return NULL;
        g_ptr_array_add(form->keys, g_steal_pointer(&name));
        g_ptr_array_add(form->items, value);
    }
    return g_steal_pointer(&form);
}

static void find_members(struct content *content, struct scenario *scenario)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(nodes, content->root);
    g_ptr_array_add(names, g_strdup(""));
    EACH (struct node, node, nodes) {
        const char *name = names->pdata[node_index], *dot = *name ? "." : "";
        EACH (struct node, item, node->items) {
            const struct node *key = node->keys->len ? node->keys->pdata[item_index] : NULL;
            g_ptr_array_add(nodes, item);
            g_ptr_array_add(names, key ? g_strconcat(name, dot, key->text, NULL)
                                       : g_strdup_printf("%s%s%u", name, dot, item_index));
        }
        if (node->kind != NODE_SCALAR || node_is_null(node) || has_reference(node->text))
            continue;
        content->partial = content->members->len == MEMBERS_MAX;
        if (content->partial)
            return;
        g_ptr_array_add(content->members, node);
        g_ptr_array_add(content->names, scenario_text(scenario, name));
    }
}

void content_init(struct content *content, struct scenario *scenario,
                  const struct request_spec *request)
{
    *content = (struct content){.text = request->body,
                                .syntax = request->body_landing,
                                .members = scenario_array(scenario),
                                .names = scenario_array(scenario)};
    if (content->text && content->syntax == LANDING_JSON)
        content->root = node_parse(content->text, SYNTAX_JSON, "", 1, NULL);
    else if (content->text && content->syntax == LANDING_URL)
        content->root = form_parse(content->text);
    if (!content->root)
        return;
    scenario_own(scenario, content->root, (GDestroyNotify)node_unref);
    find_members(content, scenario);
}

bool content_take_key(struct content *content, const char *name)
{
    guint index;
    if (!g_ptr_array_find_with_equal_func(content->names, name, g_str_equal, &index) ||
        ((struct node *)content->members->pdata[index])->plain)
        return false;
    content->key = g_ptr_array_steal_index(content->members, index);
    g_ptr_array_steal_index(content->names, index);
    return true;
}

struct writer {
    const struct content *content;
    struct rewrite rewrite;
    GString *text;
};

static bool is_left_out(const struct writer *writer, const struct node *node)
{
    return node == writer->content->key && !writer->rewrite.key;
}

static char *value_of(const struct writer *writer, const struct node *node)
{
    const struct rewrite *rewrite = &writer->rewrite;
    guint index;
    if (node == writer->content->key)
        return g_strdup(rewrite->key);
    if (!g_ptr_array_find(writer->content->members, node, &index))
        return g_strdup(node->text);
    unsigned steps = (rewrite->unique & MEMBER_BIT(index) ? rewrite->serial : 0) +
                     (rewrite->changed & MEMBER_BIT(index) ? 1 : 0);
    bool truth;
    if (node_is_boolean(node, &truth))
        return g_strdup(truth == (steps % 2 == 0) ? "true" : "false");
    /* A number's exponent is no wheel. */
    size_t length = node->plain ? strcspn(node->text, "eE") : strlen(node->text);
    g_autofree char *wheels = g_strndup(node->text, length);
    g_autofree char *counted = text_count_up(wheels, steps);
    return g_strconcat(counted, node->text + length, NULL);
}

static bool escapes_first_character(const struct writer *writer, const char *text)
{
    return writer->rewrite.spelling == SPELLING_LAYOUT && g_ascii_isalnum(*text);
}

static void put_json_string(struct writer *writer, const char *text, bool escaping)
{
    g_autoptr(json_t) string = json_string(text + escaping);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    if (escaping)
        g_string_append_printf(writer->text, "\"\\u%04x", (unsigned)*text);
    g_string_append(writer->text, quoted + escaping);
}

static void put_json_scalar(struct writer *writer, const struct node *node)
{
    g_autofree char *value = value_of(writer, node);
    if (!node->plain) {
        put_json_string(writer, value, escapes_first_character(writer, value));
        return;
    }
    g_string_append(writer->text, value);
    if (writer->rewrite.spelling == SPELLING_NUMBERS && !value[strspn(value, "-." G_CSET_DIGITS)])
        g_string_append(writer->text, strchr(value, '.') ? "0" : ".0");
}

static void put_json(struct writer *writer, const struct node *node)
{
    if (node->kind == NODE_SCALAR) {
        put_json_scalar(writer, node);
        return;
    }
    bool object = node->kind == NODE_MAPPING, anew = writer->rewrite.spelling == SPELLING_LAYOUT;
    g_string_append_c(writer->text, object ? '{' : '[');
    for (guint i = 0, written = 0, count = node->items->len; i < count; i++) {
        guint place = object && anew ? count - 1 - i : i;
        if (is_left_out(writer, node->items->pdata[place]))
            continue;
        g_string_append(writer->text, written++ > 0 ? "," : "");
        if (object) {
            put_json_string(writer, ((struct node *)node->keys->pdata[place])->text, false);
            g_string_append(writer->text, anew ? " : " : ":");
        }
        put_json(writer, node->items->pdata[place]);
    }
    g_string_append_printf(writer->text, "%s%c", anew ? " " : "", object ? '}' : ']');
}

static void put_form_word(struct writer *writer, const char *text, bool escaping)
{
    if (has_reference(text)) {
        g_string_append(writer->text, text);
        return;
    }
    if (escaping)
        g_string_append_printf(writer->text, "%%%02X", (unsigned)*text);
    g_string_append_uri_escaped(writer->text, text + escaping, NULL, false);
}

/* A form writes a list as a repeated or bracketed name, and a list's order is content. */
static bool has_list(const struct node *form)
{
    EACH (struct node, name, form->keys)
        if (g_regex_match_simple("\\[[0-9]*\\]", name->text, G_REGEX_RAW, 0) ||
            node_get(form, name->text) != form->items->pdata[name_index])
            return true;
    return false;
}

static void put_form(struct writer *writer, const struct node *form)
{
    bool reversed = writer->rewrite.spelling == SPELLING_LAYOUT && !has_list(form);
    for (guint i = 0, count = form->items->len; i < count; i++) {
        guint place = reversed ? count - 1 - i : i;
        if (is_left_out(writer, form->items->pdata[place]))
            continue;
        g_autofree char *value = value_of(writer, form->items->pdata[place]);
        g_string_append(writer->text, writer->text->len > 0 ? "&" : "");
        put_form_word(writer, ((struct node *)form->keys->pdata[place])->text, false);
        g_string_append_c(writer->text, '=');
        put_form_word(writer, value, escapes_first_character(writer, value));
    }
}

char *content_write(const struct content *content, struct rewrite rewrite)
{
    bool moved = content->key || rewrite.changed || (rewrite.unique && rewrite.serial);
    if (!content->root || (!moved && rewrite.spelling == SPELLING_PLAIN))
        return g_strdup(content->text);
    struct writer writer = {content, rewrite, g_string_new(NULL)};
    if (content->syntax == LANDING_JSON)
        put_json(&writer, content->root);
    else
        put_form(&writer, content->root);
    return g_string_free(writer.text, false);
}
