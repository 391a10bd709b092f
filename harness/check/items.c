/* Joins the rows of a delivery check by id, and works out what became of each. */
#include "check/items.h"
#include "check/rows.h"

static struct item *item_of(GPtrArray *items, GHashTable *by_key, const json_t *row)
{
    g_autofree char *key = row_key(row);
    struct item *item = g_hash_table_lookup(by_key, key);
    if (item)
        return item;
    item = g_new0(struct item, 1);
    item->row = row;
    g_ptr_array_add(items, item);
    if (row_value(row, 0))
        g_hash_table_insert(by_key, g_steal_pointer(&key), item);
    return item;
}

GPtrArray *items_collect(const struct delivery_rows *rows)
{
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t index;
    const json_t *row;
    json_array_foreach (rows->expected, index, row)
        item_of(items, by_key, row)->expected = true;
    json_array_foreach (rows->effects, index, row) {
        struct item *item = item_of(items, by_key, row);
        if (item->effects++ == 0)
            item->first_effect = index;
        if (!rows->attempts)
            item->attempts++;
    }
    json_array_foreach (rows->attempts, index, row)
        item_of(items, by_key, row)->attempts++;
    return items;
}

/* The item whose id is in some column of the row, a lost one if there is a choice. */
static struct item *item_named(GHashTable *by_id, const json_t *row)
{
    struct item *named = NULL;
    for (size_t column = 0; column < json_array_size(row); column++) {
        const char *value = row_value(row, column);
        struct item *item = value ? g_hash_table_lookup(by_id, value) : NULL;
        if (item && (!named || named->absence != ABSENCE_LOST))
            named = item;
    }
    return named;
}

/* Returns how many rows name no item: each of those may stand for any one. */
static size_t explain_by_id(GHashTable *by_id, const json_t *rows, enum absence absence)
{
    size_t nameless = 0;
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        struct item *item = item_named(by_id, row);
        if (!item)
            nameless++;
        else if (item->absence == ABSENCE_LOST)
            item->absence = absence;
    }
    return nameless;
}

static void explain_by_number(GPtrArray *items, size_t number, enum absence absence)
{
    EACH (struct item, item, items) {
        if (number > 0 && item->absence == ABSENCE_LOST) {
            item->absence = absence;
            number--;
        }
    }
}

void items_explain_absences(GPtrArray *items, const struct leftovers *leftovers)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (struct item, item, items) {
        if (item->expected && item->effects == 0)
            item->absence = ABSENCE_LOST;
        if (item->expected && row_value(item->row, 0))
            g_hash_table_insert(by_id, (char *)row_value(item->row, 0), item);
    }
    size_t pending = explain_by_id(by_id, leftovers->pending, ABSENCE_STUCK);
    size_t parked = explain_by_id(by_id, leftovers->parked, ABSENCE_PARKED);
    explain_by_number(items, pending + leftovers->backlog, ABSENCE_STUCK);
    explain_by_number(items, parked - MIN(parked, leftovers->parked_when_clean), ABSENCE_PARKED);
}

void items_find_overtaken(GPtrArray *items)
{
    /* Walking backwards, this holds the successor in each aggregate that took effect soonest. */
    g_autoptr(GHashTable) soonest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = items->len; i-- > 0;) {
        struct item *item = items->pdata[i];
        if (!item->expected || item->effects == 0)
            continue;
        const char *aggregate = row_value(item->row, 1);
        g_autofree char *key = aggregate ? g_strconcat("=", aggregate, NULL) : g_strdup("");
        const struct item *successor = g_hash_table_lookup(soonest, key);
        if (successor && successor->first_effect < item->first_effect)
            item->overtaken_by = successor;
        else
            g_hash_table_insert(soonest, g_steal_pointer(&key), item);
    }
}
