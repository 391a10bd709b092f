/* A record describes a struct as a table of fields, so that one description both writes it as JSON
 * and reads it back. Members that hold their default (zero, false, empty) are left out. */
#pragma once

#include "model/common.h"

#include <stddef.h>

enum field_type {
    FIELD_TEXT,     /* char *; text that is not UTF-8 is written as {"base64": ..., "text": ...}. */
    FIELD_OPTIONAL, /* The same, but its default is NULL and not "". */
    FIELD_INT64,
    FIELD_UNSIGNED,
    FIELD_DOUBLE,
    FIELD_BOOL,
    FIELD_ENUM,   /* By name. */
    FIELD_FAULTS, /* fault_set, as "kill,cut". */
    FIELD_JSON,   /* json_t * */
    FIELD_LINES,  /* GPtrArray of char */
    FIELD_LIST,   /* GPtrArray of `record` */
};

struct field {
    const char *name; /* NULL ends a table. */
    enum field_type type;
    size_t offset;
    const char *const *names; /* FIELD_ENUM */
    size_t name_count;
    const struct record *record; /* FIELD_LIST */
    /* If set, decides in place of the default whether the member is written. */
    bool (*written)(const void *owner);
};

struct record {
    const struct field *fields;
    size_t size;
    void (*init)(void *zeroed); /* Creates the arrays, if it has any. */
};

json_t *record_to_json(const struct field *fields, const void *owner);

/* Fills a struct whose arrays exist and whose strings are NULL. After an error, free it as usual.
 */
bool record_from_json(const struct field *fields, const json_t *json, void *owner, GError **error);
