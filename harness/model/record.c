/* Writes and reads each type of field. */
#include "model/record.h"

#include "model/schedule.h"
#include "model/words.h"

#include <string.h>

/* A label is part of a window's name, so even bytes that are not UTF-8 must come back as they were.
 */
static json_t *bytes_to_json(const char *text)
{
    if (g_utf8_validate(text, -1, NULL))
        return json_string_nocheck(text);
    g_autofree char *base64 = g_base64_encode((const guchar *)text, strlen(text));
    return json_pack("{s:o, s:s}", "text", json_text(text, strlen(text)), "base64", base64);
}

static char *bytes_from_json(const json_t *json)
{
    const char *base64 = json_string_value(json_object_get(json, "base64"));
    if (!base64)
        return g_strdup(json_string_value(json));
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(base64, &size);
    return g_strndup((const char *)bytes, size);
}

static json_t *text_to_json(const struct field *field, const char *text)
{
    if (!text)
        return json_null();
    return field->readable ? json_text(text, strlen(text)) : bytes_to_json(text);
}

static json_t *array_to_json(const struct field *field, const GPtrArray *members)
{
    json_t *array = json_array();
    EACH (void, member, members)
        json_array_append_new(array, field->record ? record_to_json(field->record->fields, member)
                                                   : text_to_json(field, member));
    return array;
}

static json_t *keyed_to_json(const struct field *field, const GPtrArray *members)
{
    const struct field *key = field->record->fields;
    json_t *object = json_object();
    EACH (void, member, members)
        json_object_set_new(object, G_STRUCT_MEMBER(char *, member, key->offset),
                            record_to_json(key + 1, member));
    return object;
}

static json_t *faults_to_json(fault_set set)
{
    g_autofree char *text = fault_set_text(set);
    return json_string_nocheck(text);
}

json_t *field_to_json(const struct field *field, const void *owner)
{
    if (field->written && !field->written(owner))
        return NULL;
    bool always = field->written || field->required;
    const void *member = (const char *)owner + field->offset;
    const char *const *text = member;
    const unsigned *number = member;
    const GPtrArray *const *array = member;
    const void *const *pointer = member;
    switch (field->type) {
    case FIELD_TEXT:
        return *text && (always || **text) ? text_to_json(field, *text) : NULL;
    case FIELD_OPTIONAL:
        return always || *text ? text_to_json(field, *text) : NULL;
    case FIELD_INT64:
        return always || *(const int64_t *)member ? json_integer(*(const int64_t *)member) : NULL;
    case FIELD_UNSIGNED:
        return always || *number ? json_integer(*number) : NULL;
    case FIELD_DOUBLE:
        return always || *(const double *)member != 0 ? json_real(*(const double *)member) : NULL;
    case FIELD_BOOL:
        return always || *(const bool *)member ? json_boolean(*(const bool *)member) : NULL;
    case FIELD_ENUM:
        return always || *number ? json_string_nocheck(field->names[*number]) : NULL;
    case FIELD_FAULTS:
        return *number ? faults_to_json(*number) : NULL;
    case FIELD_JSON:
        return json_incref(*(json_t *const *)member);
    case FIELD_RECORD:
        if (*pointer)
            return record_to_json(field->record->fields, *pointer);
        return always ? json_null() : NULL;
    case FIELD_DERIVED:
        return field->derive(owner);
    default:
        if (!always && (*array)->len == 0)
            return NULL;
        return field->keyed ? keyed_to_json(field, *array) : array_to_json(field, *array);
    }
}

json_t *record_to_json(const struct field *fields, const void *owner)
{
    json_t *object = json_object();
    EACH_FIELD (field, fields) {
        json_t *value = field_to_json(field, owner);
        if (value && field->inlined)
            json_object_update_new(object, value);
        else if (value)
            json_object_set_new_nocheck(object, field->name, value);
    }
    return object;
}

void *record_create(const struct record *record)
{
    return record->create ? record->create() : g_malloc0(record->size);
}

size_t field_size(const struct field *field)
{
    switch (field->type) {
    case FIELD_INT64:
    case FIELD_DOUBLE:
        return sizeof(int64_t);
    case FIELD_UNSIGNED:
    case FIELD_ENUM:
    case FIELD_FAULTS:
        return sizeof(unsigned);
    case FIELD_BOOL:
        return sizeof(bool);
    case FIELD_DERIVED:
        return 0;
    default:
        return sizeof(void *);
    }
}

static bool text_from_json(const json_t *json, char **text, GError **error)
{
    g_free(*text);
    *text = bytes_from_json(json);
    return *text || FAIL(error, "expected a string");
}

static bool array_from_json(const struct field *field, const json_t *json, GPtrArray *members,
                            GError **error)
{
    const struct record *record = field->record;
    for (size_t i = 0; i < json_array_size(json); i++) {
        void *member = record ? record_create(record) : NULL;
        g_ptr_array_add(members, member);
        const json_t *item = json_array_get(json, i);
        if (record ? !record_from_json(record->fields, item, member, error)
                   : !text_from_json(item, (char **)&members->pdata[members->len - 1], error))
            return false;
    }
    return json_is_array(json) || FAIL(error, "expected an array");
}

static bool keyed_from_json(const struct field *field, json_t *json, GPtrArray *members,
                            GError **error)
{
    const struct field *key = field->record->fields;
    const char *name;
    const json_t *item;
    json_object_foreach (json, name, item) {
        void *member = record_create(field->record);
        g_ptr_array_add(members, member);
        G_STRUCT_MEMBER(char *, member, key->offset) = g_strdup(name);
        if (!record_from_json(key + 1, item, member, error))
            return false;
    }
    return json_is_object(json) || FAIL(error, "expected an object");
}

static bool pointer_from_json(const struct record *record, const json_t *json, void **pointer,
                              GError **error)
{
    if (!*pointer)
        *pointer = record_create(record);
    return record_from_json(record->fields, json, *pointer, error);
}

static bool enum_from_json(const struct field *field, const char *name, unsigned *value,
                           GError **error)
{
    int index = words_choose(field->names, field->name_count, name, "value", error);
    *value = MAX(index, 0);
    return index >= 0;
}

static bool member_from_json(const struct field *field, json_t *json, void *member, GError **error)
{
    const char *word = json_is_string(json) ? json_string_value(json) : "";
    json_int_t integer = json_integer_value(json);
    switch (field->type) {
    case FIELD_TEXT:
        return text_from_json(json, member, error);
    case FIELD_OPTIONAL:
        return json_is_null(json) || text_from_json(json, member, error);
    case FIELD_INT64:
        *(int64_t *)member = integer;
        return json_is_integer(json) || FAIL(error, "expected an integer");
    case FIELD_UNSIGNED:
        *(unsigned *)member = integer;
        return (json_is_integer(json) && integer >= 0 && integer <= UINT_MAX) ||
               FAIL(error, "expected a count");
    case FIELD_DOUBLE:
        *(double *)member = json_number_value(json);
        return json_is_number(json) || FAIL(error, "expected a number");
    case FIELD_BOOL:
        *(bool *)member = json_is_true(json);
        return json_is_boolean(json) || FAIL(error, "expected true or false");
    case FIELD_ENUM:
        return enum_from_json(field, word, member, error);
    case FIELD_FAULTS:
        return fault_set_parse(word, member, error);
    case FIELD_JSON:
        *(json_t **)member = json_incref(json);
        return true;
    case FIELD_RECORD:
        return json_is_null(json) || pointer_from_json(field->record, json, member, error);
    case FIELD_DERIVED:
        return true;
    default:
        return (field->keyed ? keyed_from_json(field, json, *(GPtrArray **)member, error)
                             : array_from_json(field, json, *(GPtrArray **)member, error));
    }
}

bool field_from_json(const struct field *field, json_t *json, void *owner, GError **error)
{
    if (member_from_json(field, json, (char *)owner + field->offset, error))
        return true;
    if (!field->inlined)
        g_prefix_error(error, "%s: ", field->name);
    return false;
}

bool record_complete(const struct field *fields, const json_t *json, void *owner, GError **error)
{
    EACH_FIELD (field, fields) {
        if (field->required && !json_object_get(json, field->name))
            return FAIL(error, "%s is missing", field->name);
        if (field->type == FIELD_TEXT && !G_STRUCT_MEMBER(char *, owner, field->offset))
            G_STRUCT_MEMBER(char *, owner, field->offset) = g_strdup("");
    }
    EACH_FIELD (field, fields) {
        const json_t *stated = field->derive ? json_object_get(json, field->name) : NULL;
        g_autoptr(json_t) derived = stated ? field->derive(owner) : NULL;
        if (stated && !json_equal(stated, derived))
            return FAIL(error, "%s does not agree with the rest", field->name);
    }
    return true;
}

bool record_from_json(const struct field *fields, const json_t *json, void *owner, GError **error)
{
    if (!json_is_object(json))
        return FAIL(error, "expected an object");
    EACH_FIELD (field, fields) {
        json_t *value = field->inlined ? (json_t *)json : json_object_get(json, field->name);
        if (value && !field_from_json(field, value, owner, error))
            return false;
    }
    return record_complete(fields, json, owner, error);
}
