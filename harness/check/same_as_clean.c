/* The `same_as_clean` check: the rows of this trial against those of the clean run. */
#include "check/check.h"
#include "check/rows.h"

/* The multiset `rows` less `others`, in the order of `rows`. */
static json_t *rows_less(const json_t *rows, const json_t *others)
{
    g_autoptr(GHashTable) spare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    size_t index;
    json_t *row;
    json_array_foreach (others, index, row) {
        g_autofree char *key = row_key(row);
        size_t *count = g_hash_table_lookup(spare, key);
        if (!count) {
            count = g_new0(size_t, 1);
            g_hash_table_insert(spare, g_steal_pointer(&key), count);
        }
        ++*count;
    }
    json_t *rest = json_array();
    json_array_foreach (rows, index, row) {
        g_autofree char *key = row_key(row);
        size_t *count = g_hash_table_lookup(spare, key);
        if (count && *count > 0)
            --*count;
        else
            json_array_append(rest, row);
    }
    return rest;
}

static char *difference_text(const json_t *extra, const json_t *missing)
{
    g_autofree char *found = row_text(json_array_get(extra, 0));
    g_autofree char *wanted = row_text(json_array_get(missing, 0));
    if (json_array_size(missing) == 0)
        return g_strdup_printf("found %s, which the clean run did not have", found);
    if (json_array_size(extra) == 0)
        return g_strdup_printf("the clean run had %s, which is missing", wanted);
    return g_strdup_printf("found %s where the clean run had %s", found, wanted);
}

void check_same_as_clean(const struct check_spec *check, const json_t *rows,
                         const json_t *clean_rows, struct trial_result *result)
{
    g_autoptr(json_t) extra = rows_less(rows, clean_rows);
    g_autoptr(json_t) missing = rows_less(clean_rows, rows);
    size_t extra_count = json_array_size(extra);
    if (extra_count == 0 && json_array_size(missing) == 0)
        return;
    const char *subject = row_value(json_array_get(extra_count ? extra : missing, 0), 0);
    g_autofree char *difference = difference_text(extra, missing);
    struct finding *finding = finding_add(
        result, check->name, VIOLATION_INVARIANT, subject, "%s (%zu extra row%s, %zu missing)",
        difference, extra_count, plural(extra_count), json_array_size(missing));
    finding_witness_rows(finding, "extra: ", extra);
    finding_witness_rows(finding, "missing: ", missing);
}
