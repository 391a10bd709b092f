/* Builds nodes from libfyaml's events. Its own documents copy each alias in full before any limit
 * can be checked; here an alias is one more reference, and its size is only added up. */
#include "scenario/node.h"

#include "scenario/scalar_text.h"

#include <string.h>

enum { NESTING_MAX = 64, EXPANDED_MAX_MIB = 4 };

struct builder {
    const char *source;
    struct fy_parser *parser;
    struct fy_diag *diag;
    struct fy_event *event; /* The next one to be used. */
    GHashTable *anchors;    /* name to struct node */
    struct node here;       /* Only the file and line of `event`, for errors. */
    int first_line;
    GError **error;
};

static struct node *build_node(struct builder *builder, unsigned depth);

static GHashTable *node_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)node_unref);
}

/* True if the name is new. */
static bool node_table_add(GHashTable *table, const char *name, struct node *node)
{
    return g_hash_table_insert(table, g_strdup(name), node_ref(node));
}

static bool fail_syntax(struct builder *builder)
{
    void *cursor = NULL;
    const struct fy_diag_error *cause = fy_diag_errors_iterate(builder->diag, &cursor);
    if (cause)
        builder->here.line = builder->first_line + cause->line - 1;
    return NODE_FAIL(&builder->here, builder->error, "not valid YAML: %s",
                     cause ? cause->msg : "it ends too early");
}

static bool advance(struct builder *builder)
{
    fy_parser_event_free(builder->parser, builder->event);
    builder->event = fy_parser_parse(builder->parser);
    if (!builder->event)
        return fail_syntax(builder);
    const struct fy_mark *mark = fy_event_start_mark(builder->event);
    if (mark)
        builder->here.line = builder->first_line + mark->line;
    return true;
}

static bool add_item(struct builder *builder, struct node *parent, struct node *key,
                     struct node *item)
{
    if (key)
        g_ptr_array_add(parent->keys, node_ref(key));
    g_ptr_array_add(parent->items, node_ref(item));
    parent->weight += item->weight + (key ? key->weight : 0);
    parent->height = MAX(parent->height, item->height + 1);
    if (parent->height > NESTING_MAX)
        return NODE_FAIL(parent, builder->error, "nested deeper than the limit of %d", NESTING_MAX);
    if (parent->weight > (size_t)EXPANDED_MAX_MIB << 20)
        return NODE_FAIL(parent, builder->error,
                         "larger than the limit of %d MiB with its aliases written out",
                         EXPANDED_MAX_MIB);
    return true;
}

static bool build_list(struct builder *builder, struct node *list, unsigned depth)
{
    while (builder->event->type != FYET_SEQUENCE_END) {
        g_autoptr(Node) item = build_node(builder, depth + 1);
        if (!item || !add_item(builder, list, NULL, item))
            return false;
    }
    return true;
}

/* Keys written in place win, and then the earlier source. */
static bool merge(struct builder *builder, struct node *mapping, GHashTable *seen,
                  const struct node *source)
{
    if (source->kind == NODE_SCALAR)
        return NODE_FAIL(source, builder->error, "\"<<\" takes a mapping or a list of mappings");
    EACH (struct node, item, source->items) {
        struct node *key = source->kind == NODE_MAPPING ? source->keys->pdata[item_index] : NULL;
        if (!key && !merge(builder, mapping, seen, item))
            return false;
        if (key && node_table_add(seen, key->text, key) && !add_item(builder, mapping, key, item))
            return false;
    }
    return true;
}

static struct node *build_key(struct builder *builder, GHashTable *seen, unsigned depth)
{
    g_autoptr(Node) key = build_node(builder, depth + 1);
    if (!key)
        return NULL;
    const struct node *first = g_hash_table_lookup(seen, key->text);
    if (key->kind != NODE_SCALAR)
        node_set_error(key, builder->error, "a key must be text; quote a value that has { or [");
    else if (first)
        node_set_error(key, builder->error, "duplicate key \"%s\"; it is already on line %d",
                       key->text, first->line);
    else
        return g_steal_pointer(&key);
    return NULL;
}

static bool build_mapping(struct builder *builder, struct node *mapping, unsigned depth)
{
    g_autoptr(Node) merged = NULL;
    g_autoptr(GHashTable) seen = node_table_new();
    while (builder->event->type != FYET_MAPPING_END) {
        g_autoptr(Node) key = build_key(builder, seen, depth);
        bool alias = key && builder->event->type == FYET_ALIAS;
        g_autoptr(Node) value = key ? build_node(builder, depth + 1) : NULL;
        if (!value)
            return false;
        if (!alias && !*value->text)
            value->line = key->line;
        node_table_add(seen, key->text, key);
        if (key->plain && strcmp(key->text, "<<") == 0) {
            merged = g_steal_pointer(&value);
        } else if (!add_item(builder, mapping, key, value)) {
            return false;
        }
    }
    return !merged || merge(builder, mapping, seen, merged);
}

static struct node *build_scalar(struct builder *builder)
{
    struct fy_token *token = builder->event->scalar.value; /* NULL if nothing was written. */
    g_autoptr(GString) text = scalar_text(token, builder->source);
    if (!g_utf8_validate_len(text->str, text->len, NULL)) {
        node_set_error(&builder->here, builder->error, "an escape here is NUL or not a character");
        return NULL;
    }
    struct node *node = node_new(NODE_SCALAR, builder->here.file, builder->here.line, text->str);
    node->plain =
        !builder->event->scalar.tag && (!token || fy_token_scalar_style(token) == FYSS_PLAIN);
    return node;
}

static struct node *build_alias(struct builder *builder)
{
    const char *name = fy_token_get_text0(builder->event->alias.anchor);
    struct node *node = g_hash_table_lookup(builder->anchors, name);
    if (node)
        return node_ref(node);
    node_set_error(&builder->here, builder->error, "*%s names no anchor that ends above it", name);
    return NULL;
}

static struct node *build_collection(struct builder *builder, unsigned depth)
{
    bool list = builder->event->type == FYET_SEQUENCE_START;
    g_autoptr(Node) node =
        node_new(list ? NODE_LIST : NODE_MAPPING, builder->here.file, builder->here.line, "");
    if (!advance(builder) || !(list ? build_list : build_mapping)(builder, node, depth))
        return NULL;
    return g_steal_pointer(&node);
}

static bool check_node(struct builder *builder, unsigned depth)
{
    struct fy_token *tag = fy_event_get_tag_token(builder->event);
    if (tag && strcmp(fy_token_get_text0(tag), "tag:yaml.org,2002:str") != 0)
        return NODE_FAIL(&builder->here, builder->error,
                         "the only tag allowed is !!str; quote a value that starts with !");
    if (depth > NESTING_MAX)
        return NODE_FAIL(&builder->here, builder->error, "nested deeper than the limit of %d",
                         NESTING_MAX);
    return true;
}

/* Uses up the node's events. */
static struct node *build_node(struct builder *builder, unsigned depth)
{
    if (!check_node(builder, depth))
        return NULL;
    enum fy_event_type type = builder->event->type;
    struct fy_token *token = type == FYET_ALIAS ? NULL : fy_event_get_anchor_token(builder->event);
    g_autofree char *anchor = token ? g_strdup(fy_token_get_text0(token)) : NULL;
    g_autoptr(Node) node = type == FYET_ALIAS    ? build_alias(builder)
                           : type == FYET_SCALAR ? build_scalar(builder)
                                                 : build_collection(builder, depth);
    if (!node || !advance(builder))
        return NULL;
    if (anchor)
        node_table_add(builder->anchors, anchor, node);
    return g_steal_pointer(&node);
}

static struct node *build_document(struct builder *builder)
{
    do {
        if (!advance(builder))
            return NULL;
    } while (builder->event->type == FYET_STREAM_START);
    if (builder->event->type == FYET_STREAM_END) {
        struct node *null = node_new(NODE_SCALAR, builder->here.file, builder->first_line, "");
        null->plain = true;
        return null;
    }
    g_autoptr(Node) root = advance(builder) ? build_node(builder, 0) : NULL;
    if (!root || !advance(builder))
        return NULL;
    if (builder->event->type == FYET_STREAM_END)
        return g_steal_pointer(&root);
    node_set_error(&builder->here, builder->error, "a second document; expected one in a file");
    return NULL;
}

/* Within quotes, libfyaml takes some CRLFs for two line ends. */
static char *with_plain_line_ends(const char *text)
{
    char *plain = g_strdup(text), *end = plain;
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = (char)(*text == '\r' ? '\n' : *text);
    *end = '\0';
    return plain;
}

struct node *node_parse(const char *text, enum syntax syntax, const char *file, int first_line,
                        GError **error)
{
    g_autofree char *source = with_plain_line_ends(text);
    struct fy_diag_cfg diag_config;
    fy_diag_cfg_default(&diag_config);
    diag_config.level = FYET_ERROR;
    struct builder builder = {
        .source = source,
        .diag = fy_diag_create(&diag_config),
        .anchors = node_table_new(),
        .here = {.file = file, .line = first_line},
        .first_line = first_line,
        .error = error,
    };
    fy_diag_set_collect_errors(builder.diag, true);
    /* Sloppy: a closing bracket may stand under its key, as JSON is usually laid out. */
    builder.parser = fy_parser_create(&(struct fy_parse_cfg){
        .flags = FYPCF_QUIET | FYPCF_SLOPPY_FLOW_INDENTATION |
                 (syntax == SYNTAX_JSON ? FYPCF_JSON_FORCE : FYPCF_JSON_NONE),
        .diag = builder.diag,
    });
    fy_parser_set_string(builder.parser, source, strlen(source));

    struct node *root = build_document(&builder);

    g_hash_table_unref(builder.anchors);
    fy_parser_event_free(builder.parser, builder.event);
    /* The collected errors hold tokens of the parser's, so they must go first. */
    fy_diag_set_collect_errors(builder.diag, false);
    fy_parser_destroy(builder.parser);
    fy_diag_destroy(builder.diag);
    return root;
}
