/* Known secrets are kept in a trie, so that hiding costs the same however many there are. */
#include "model/secrets.h"

#include "model/secret_syntax.h"

#include <string.h>

enum {
    SHORTEST = 4,        /* Shorter values are hidden only where their name stands beside them. */
    SHORTEST_INSIDE = 8, /* Shorter ones only as whole words. */
};

struct node {
    guint child, sibling; /* 0 for none: that is the root. */
    char byte;
    bool ends;
};

static GArray *tries[SECRET_LIFE_COUNT];
static GHashTable *exempt;

#define NODE(trie, index) g_array_index(trie, struct node, index)

void secrets_forget(enum secret_life life)
{
    g_clear_pointer(&tries[life], g_array_unref);
    if (life == SECRET_OF_SCENARIO)
        g_clear_pointer(&exempt, g_hash_table_unref);
}

void secrets_exempt(const char *name)
{
    if (!exempt)
        exempt = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(exempt, g_strdup(name));
}

static guint child_of(const GArray *trie, guint parent, char byte)
{
    guint child = NODE(trie, parent).child;
    while (child && NODE(trie, child).byte != byte)
        child = NODE(trie, child).sibling;
    return child;
}

static void insert(enum secret_life life, const char *secret)
{
    if (!tries[life])
        tries[life] = g_array_set_size(g_array_new(false, true, sizeof(struct node)), 1);
    GArray *trie = tries[life];
    guint at = 0;
    for (; *secret; secret++) {
        guint next = child_of(trie, at, *secret);
        if (!next) {
            struct node node = {.sibling = NODE(trie, at).child, .byte = *secret};
            next = NODE(trie, at).child = trie->len;
            g_array_append_val(trie, node);
        }
        at = next;
    }
    NODE(trie, at).ends = true;
}

static bool is_worth_hiding(const char *value)
{
    static const char *const settings[] = {"true", "false", "null", "none", "undefined", NULL};
    g_autofree char *lower = g_ascii_strdown(value, -1);
    return strlen(value) >= SHORTEST && !g_strv_contains(settings, lower) &&
           !(exempt && g_hash_table_contains(exempt, value));
}

/* As it is, and as it reads in JSON, SQL, a URL, base64 and a bytea. */
static void insert_spellings(enum secret_life life, const char *secret)
{
    if (!secret || !is_worth_hiding(secret))
        return;
    size_t size = strlen(secret);
    g_autoptr(json_t) string = json_text(secret, size);
    g_autofree char *json = json_dumps(string, JSON_ENCODE_ANY);
    g_autofree char *ascii = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json[strlen(json) - 1] = ascii[strlen(ascii) - 1] = '\0';
    g_autofree char *line = text_excerpt(secret, size, SIZE_MAX);
    g_autofree char *url = g_uri_escape_string(secret, NULL, false);
    g_autofree char *base64 = g_base64_encode((const guchar *)secret, size);
    g_autoptr(GString) sql = g_string_new(secret);
    g_string_replace(sql, "'", "''", 0);
    g_autoptr(GString) hex = g_string_new(NULL);
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(hex, "%02x", (guchar)secret[i]);
    const char *spellings[] = {secret, json + 1, ascii + 1, line, url, base64, sql->str, hex->str};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        insert(life, spellings[i]);
}

/* `user:password`, in base64. */
static void add_basic(enum secret_life life, const char *base64)
{
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(base64, &size);
    g_autofree char *pair = g_strndup((const char *)bytes, size);
    const char *colon = pair ? strchr(pair, ':') : NULL;
    insert_spellings(life, colon ? colon + 1 : NULL);
}

/* Programs take a secret apart: the lines of a key, the scheme and the token, one of several keys,
 * each cookie's value. A cookie's attributes and plain settings, such as lang=english, stay. */
static void add_parts(enum secret_life life, const char *secret)
{
    g_auto(GStrv) parts = g_strsplit_set(secret, " \t\r\n,;", -1);
    for (char **part = parts; *part; part++) {
        const char *previous = part > parts ? part[-1] : "";
        const char *equals = strchr(*part, '=');
        const char *value = equals && equals[1] && equals[1] != '=' ? equals + 1 : *part;
        size_t size = strlen(value);
        if (g_ascii_strcasecmp(previous, "basic") == 0)
            add_basic(life, *part);
        if (g_ascii_strcasecmp(previous, "bearer") == 0 ||
            g_ascii_strcasecmp(previous, "token") == 0)
            insert_spellings(life, *part);
        else if (size >= SHORTEST_INSIDE || (value != *part && part == parts))
            insert_spellings(life, *value == '/' ? NULL : value);
    }
}

static void add(enum secret_life life, const char *secret)
{
    /* A reference or a parameter only stands for the secret. */
    if (strstr(secret, "${") ||
        (*secret == '$' && !secret[1 + strspn(secret + 1, G_CSET_A_2_Z G_CSET_DIGITS "_")]))
        return;
    insert_spellings(life, secret);
    if (strpbrk(secret, " \t\r\n,;="))
        add_parts(life, secret);
}

/* It may have been escaped for the place where it stood. */
static void add_found(const char *start, size_t size, void *life)
{
    g_autofree char *secret = g_strndup(start, size);
    g_autofree char *quoted = g_strdup_printf("\"%s\"", secret);
    g_autoptr(json_t) json = json_loads(quoted, JSON_DECODE_ANY, NULL);
    g_autofree char *url = g_uri_unescape_string(secret, NULL);
    g_autoptr(GString) sql = g_string_new(secret);
    g_string_replace(sql, "''", "'", 0);
    const char *readings[] = {secret, json_string_value(json), url, sql->str};
    for (size_t i = 0; i < G_N_ELEMENTS(readings); i++)
        if (i == 0 || (readings[i] && !g_str_equal(readings[i], secret)))
            add(*(enum secret_life *)life, readings[i]);
}

void secrets_note(enum secret_life life, const char *name, const char *value)
{
    if (name && secret_is_member(name))
        add(life, value);
    secret_syntax_find(value, add_found, &life);
}

void secrets_note_variable(const char *name, const char *value)
{
    if (secret_is_variable(name))
        add(SECRET_OF_SCENARIO, value);
    secrets_note(SECRET_OF_SCENARIO, NULL, value);
}

static void note_member(enum secret_life life, const char *name, json_t *json)
{
    if (json_is_string(json))
        secrets_note(life, name, json_string_value(json));
    for (size_t i = 0; i < json_array_size(json); i++)
        note_member(life, name, json_array_get(json, i));
    const char *key;
    json_t *member;
    json_object_foreach (json, key, member)
        note_member(life, key, member);
}

void secrets_note_json(enum secret_life life, json_t *json)
{
    note_member(life, NULL, json);
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

/* The size of the longest secret, or start of one that was cut short, at `text[start]`. */
static size_t match(const GArray *trie, const char *text, size_t start)
{
    bool starts_word = start == 0 || !is_word_byte(text[start - 1]);
    const char *at = text + start;
    size_t longest = 0, size = 0;
    for (guint node = 0; at[size] && (node = child_of(trie, node, at[size]));) {
        size++;
        bool cut = size >= SHORTEST && g_str_has_prefix(at + size, "…");
        bool stands_out = size >= SHORTEST_INSIDE || (starts_word && !is_word_byte(at[size]));
        if (cut || (NODE(trie, node).ends && stands_out))
            longest = size;
    }
    return longest;
}

/* A byte for each of the text's, set if it is part of a secret. */
struct marks {
    const char *text;
    char *secret;
};

static void mark(const char *start, size_t size, void *context)
{
    struct marks *marks = context;
    memset(marks->secret + (start - marks->text), true, size);
}

static char *masked(const char *text, enum secret_life last_life, const char *mask)
{
    size_t size = strlen(text);
    g_autofree char *secret = g_malloc0(size + 1);
    struct marks marks = {text, secret};
    secret_syntax_find(text, mark, &marks);
    for (enum secret_life life = 0; life <= last_life; life++)
        for (size_t i = 0; tries[life] && i < size; i++)
            mark(text + i, match(tries[life], text, i), &marks);

    GString *shown = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        if (!secret[i])
            g_string_append_c(shown, text[i]);
        else if (i == 0 || !secret[i - 1])
            g_string_append(shown, mask);
    }
    return g_string_free(shown, false);
}

char *secrets_hide(const char *text)
{
    /* A logger's colours would part a name from its value. */
    g_autofree char *plain = text_without_colour(text);
    return masked(plain, SECRET_OF_TRIAL, SECRET_MASK);
}

void secrets_hide_in_error(GError *error)
{
    g_autofree char *message = error->message;
    error->message = secrets_hide(message);
}

char *secrets_hide_in_label(const char *label)
{
    return strstr(label, " /") ? masked(label, SECRET_OF_SCENARIO, "_") : g_strdup(label);
}
