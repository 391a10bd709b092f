/* Merges each type of field by its rule. */
#include "model/record.h"

#include <string.h>

#define COMBINE(type, rule, into, from)                                                            \
    (*(type *)(into) = (rule) == MERGE_SUM   ? *(type *)(into) + *(type *)(from)                   \
                       : (rule) == MERGE_MAX ? MAX(*(type *)(into), *(type *)(from))               \
                                             : MIN(*(type *)(into), *(type *)(from)))

static void merge_numbers(const struct field *field, void *into, void *from)
{
    if (field->type == FIELD_INT64)
        COMBINE(int64_t, field->merge, into, from);
    else if (field->type == FIELD_DOUBLE)
        COMBINE(double, field->merge, into, from);
    else if (field->type == FIELD_BOOL)
        COMBINE(bool, field->merge, into, from);
    else
        COMBINE(unsigned, field->merge, into, from);
}

static void take_first(const struct field *field, void *into, void *from)
{
    struct field plain = {.type = field->type, .names = field->names, .record = field->record};
    g_autoptr(json_t) held = field_to_json(&plain, into);
    if (held)
        return;
    char spare[sizeof(int64_t)];
    size_t size = field_size(field);
    memcpy(spare, into, size);
    memcpy(into, from, size);
    memcpy(from, spare, size);
}

/* A line is its own key, and a record's is its first field. */
static char *key_of(const struct field *field, void *member)
{
    return field->record ? G_STRUCT_MEMBER(char *, member, field->record->fields->offset) : member;
}

static void unite(const struct field *field, GPtrArray *into, GPtrArray *from)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (void, member, into)
        g_hash_table_insert(by_key, key_of(field, member), member);
    gsize count;
    g_autofree void **members = g_ptr_array_steal(from, &count);
    for (gsize i = 0; i < count; i++) {
        void *twin = g_hash_table_lookup(by_key, key_of(field, members[i]));
        if (twin && field->record)
            record_merge(field->record->fields + 1, twin, members[i]);
        g_ptr_array_add(twin ? from : into, members[i]);
    }
}

static void merge_pointers(const struct field *field, void **into, void **from)
{
    if (!*into)
        *into = g_steal_pointer(from);
    else if (*from)
        record_merge(field->record->fields, *into, *from);
}

void record_merge(const struct field *fields, void *into, void *from)
{
    EACH_FIELD (field, fields) {
        void *ours = (char *)into + field->offset, *theirs = (char *)from + field->offset;
        if (field->type == FIELD_DERIVED || field->merge == MERGE_OWN)
            continue;
        g_assert(field->merge != MERGE_UNSTATED);
        if (field->merge == MERGE_FIRST)
            take_first(field, ours, theirs);
        else if (field->merge == MERGE_UNION)
            unite(field, *(GPtrArray **)ours, *(GPtrArray **)theirs);
        else if (field->merge == MERGE_FIELDS)
            merge_pointers(field, ours, theirs);
        else
            merge_numbers(field, ours, theirs);
    }
}
