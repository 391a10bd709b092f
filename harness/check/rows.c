/* Rows as keys, as words and as witnesses. */
#include "check/rows.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WITNESSES = 5, MAX_VALUE_CHARS = 80 };

const char *row_value(const json_t *row, size_t column)
{
    return json_string_value(json_array_get(row, column));
}

char *row_key(const json_t *row)
{
    GString *key = g_string_new(NULL);
    for (size_t column = 0; column < json_array_size(row); column++) {
        const char *value = row_value(row, column);
        if (value)
            g_string_append_printf(key, "%zu:%s", strlen(value), value);
        else
            g_string_append_c(key, '-');
    }
    return g_string_free(key, false);
}

json_t *rows_less(const json_t *rows, const json_t *others, char *(*key_of)(const json_t *row))
{
    g_autoptr(GHashTable) spare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    size_t index;
    json_t *row;
    json_array_foreach (others, index, row) {
        g_autofree char *key = key_of(row);
        size_t *count = g_hash_table_lookup(spare, key);
        if (!count) {
            count = g_new0(size_t, 1);
            g_hash_table_insert(spare, g_steal_pointer(&key), count);
        }
        ++*count;
    }
    json_t *rest = json_array();
    json_array_foreach (rows, index, row) {
        g_autofree char *key = key_of(row);
        size_t *count = g_hash_table_lookup(spare, key);
        if (count && *count > 0)
            --*count;
        else
            json_array_append(rest, row);
    }
    return rest;
}

char *value_text(const char *value)
{
    if (!value)
        return g_strdup("NULL");
    return *value ? text_excerpt(value, strlen(value), MAX_VALUE_CHARS) : g_strdup("''");
}

char *row_text(const json_t *row)
{
    if (json_array_size(row) == 1)
        return value_text(row_value(row, 0));
    GString *text = g_string_new("(");
    for (size_t column = 0; column < json_array_size(row); column++) {
        g_autofree char *value = value_text(row_value(row, column));
        g_string_append_printf(text, "%s%s", column ? ", " : "", value);
    }
    return g_string_free(g_string_append_c(text, ')'), false);
}

struct finding *finding_add(struct trial_result *result, const char *check,
                            enum violation_kind kind, const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct finding *finding = finding_new(check, kind, subject, message);
    g_ptr_array_add(result->findings, finding);
    return finding;
}

void finding_witness(struct finding *finding, const char *format, ...)
{
    if (finding->witnesses->len >= MAX_WITNESSES)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(finding->witnesses, g_strdup_vprintf(format, arguments));
    va_end(arguments); // NOLINT(clang-analyzer-security.VAList): it misses C23's va_start.
}

void finding_witness_rows(struct finding *finding, const char *prefix, const json_t *rows)
{
    for (size_t i = 0; i < MIN(json_array_size(rows), MAX_WITNESSES); i++) {
        g_autofree char *text = row_text(json_array_get(rows, i));
        finding_witness(finding, "%s%s", prefix, text);
    }
}

char *json_words(const json_t *json)
{
    if (!json)
        return g_strdup("no body");
    if (json_is_string(json))
        return value_text(json_string_value(json));
    char *dump = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    char *text = value_text(dump);
    free(dump);
    return text;
}

const json_t *json_member_at(const json_t *json, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    for (char **name = names; *name && json; name++) {
        guint64 index;
        if (json_is_array(json) && g_ascii_string_to_unsigned(*name, 10, 0, G_MAXINT, &index, NULL))
            json = json_array_get(json, index);
        else
            json = json_object_get(json, *name);
    }
    return json;
}
