#include "check/outcome/fields.h"

#include "check/rows.h"
#include "model/leaves.h"

#include <stdlib.h>
#include <string.h>

struct gathering {
    json_t *fields;
    const json_t *masks;
};

bool is_small_number(const char *value)
{
    enum { DIGITS_MAX = 8 };
    if (!value)
        return false;
    const char *start = value + (*value == '-');
    size_t digits = strspn(start, G_CSET_DIGITS);
    const char *rest = start + digits + (start[digits] == '.');
    return digits > 0 && digits <= DIGITS_MAX && !rest[strspn(rest, G_CSET_DIGITS)];
}

enum mask mask_at(const json_t *masks, const char *path)
{
    for (const char *dot = path; (dot = strchr(dot, '.')); dot++)
        if (json_integer_value(json_object_getn(masks, path, dot - path)) == MASK_FIELD)
            return MASK_FIELD;
    return (enum mask)json_integer_value(json_object_get(masks, path));
}

static void gather(const char *path, const json_t *leaf, void *context)
{
    const struct gathering *gathering = context;
    enum mask mask = mask_at(gathering->masks, path);
    g_autofree char *value = json_is_null(leaf) ? NULL : leaf_text(leaf);
    bool hidden = value && (mask == MASK_VALUE || mask == MASK_TIME ||
                            (mask == MASK_BUT_NUMBERS && !is_small_number(value)));
    if (mask != MASK_FIELD)
        json_array_append_new(gathering->fields, json_pack("[ss?]", path, hidden ? MASKED : value));
}

json_t *fields_of_row(const char *row, const json_t *masks)
{
    struct gathering gathering = {json_array(), masks};
    leaves_visit(row, gather, &gathering);
    return gathering.fields;
}

json_t *fields_of_table(const json_t *rows)
{
    json_t *table = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        g_autoptr(json_t) fields = fields_of_row(row_value(rows, i), NULL);
        size_t index;
        json_t *field;
        json_array_foreach (fields, index, field) {
            const char *path = row_value(field, 0);
            if (!json_object_get(table, path))
                json_object_set_new(table, path, json_array());
            json_array_append(json_object_get(table, path), json_array_get(field, 1));
        }
    }
    return table;
}

static char *text_key(const json_t *row)
{
    return g_strdup(json_string_value(row));
}

json_t *rows_unmatched(const json_t *rows, const json_t *others)
{
    return rows_less(rows, others, text_key);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The order of an object's members can follow generated keys, so no order counts. */
char *fields_key(const json_t *fields)
{
    size_t count = json_array_size(fields);
    g_auto(GStrv) keys = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        keys[i] = row_key(json_array_get(fields, i));
    qsort((void *)keys, count, sizeof *keys, compare_keys);
    return g_strjoinv("", keys);
}

/* Most rows of a large table are the same to the byte, and need not be parsed. */
static json_t *unmatched_fields(const json_t *rows, const json_t *others, const json_t *masks)
{
    g_autoptr(json_t) rest = rows_unmatched(rows, others);
    json_t *parsed = json_array();
    for (size_t i = 0; i < json_array_size(rest); i++)
        json_array_append_new(parsed, fields_of_row(row_value(rest, i), masks));
    return parsed;
}

struct difference difference_between(const json_t *rows, const json_t *clean, const json_t *masks)
{
    g_autoptr(json_t) found = unmatched_fields(rows, clean, masks);
    g_autoptr(json_t) wanted = unmatched_fields(clean, rows, masks);
    return (struct difference){rows_less(found, wanted, fields_key),
                               rows_less(wanted, found, fields_key)};
}

bool difference_is_empty(const struct difference *difference)
{
    return json_array_size(difference->extra) + json_array_size(difference->missing) == 0;
}

void difference_clear(struct difference *difference)
{
    json_decref(difference->extra);
    json_decref(difference->missing);
}

bool tables_differ(const json_t *rows, const json_t *clean, const json_t *masks)
{
    g_auto(Difference) difference = difference_between(rows, clean, masks);
    return !difference_is_empty(&difference);
}
