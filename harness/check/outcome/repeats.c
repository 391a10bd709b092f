#include "check/outcome/repeats.h"

#include "check/outcome/fields.h"
#include "check/rows.h"

/* The row's ids as they are, and the rest under the masks. NULL if it has no id. */
static char *identity_of(const char *row, const json_t *masks)
{
    const json_t *paths = json_object_get(masks, REPEAT_IDS);
    g_autoptr(json_t) all = fields_of_row(row, NULL);
    g_autoptr(json_t) fields = fields_of_row(row, masks);
    size_t index, compared = json_array_size(fields);
    json_t *field;
    json_array_foreach (all, index, field)
        for (size_t i = 0; i < json_array_size(paths); i++)
            if (row_value(field, 1) && g_str_equal(row_value(field, 0), row_value(paths, i)))
                json_array_append(fields, field);
    return json_array_size(fields) > compared ? fields_key(fields) : NULL;
}

json_t *without_repeats(const json_t *rows, const json_t *masks)
{
    if (json_array_size(json_object_get(masks, REPEAT_IDS)) == 0)
        return json_incref((json_t *)rows);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        char *identity = identity_of(row_value(rows, i), masks);
        if (!identity || g_hash_table_add(seen, identity))
            json_array_append(kept, json_array_get(rows, i));
    }
    return kept;
}
