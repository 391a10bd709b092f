/* A record describes a struct as a table of fields, so that one description writes it as JSON,
 * reads it back and merges it. Members that hold their default (zero, false, empty) are left out,
 * and members of the JSON that no field names are passed over. */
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
    FIELD_ENUM,    /* By name. */
    FIELD_FAULTS,  /* fault_set, as "kill,cut". */
    FIELD_JSON,    /* json_t * */
    FIELD_LINES,   /* GPtrArray of char */
    FIELD_LIST,    /* GPtrArray of `record` */
    FIELD_RECORD,  /* A pointer to `record`, or NULL. */
    FIELD_DERIVED, /* No member: it follows from the others, and must agree with them when read. */
};

/* What becomes of a member when the results of two shards are merged. */
enum merge {
    MERGE_UNSTATED, /* Only for records that are never merged. */
    MERGE_SUM,
    MERGE_MAX,
    MERGE_MIN,
    MERGE_FIRST,  /* The first that is not the default. */
    MERGE_UNION,  /* Lines, each once. A list: its members, merged where their keys agree. */
    MERGE_FIELDS, /* A record, by its own fields' rules. */
    MERGE_OWN,    /* explore/merge.c sees to it. */
};

struct field {
    const char *name; /* NULL ends a table. */
    enum field_type type;
    enum merge merge;
    size_t offset;
    const char *const *names; /* FIELD_ENUM */
    size_t name_count;
    const struct record *record;          /* FIELD_LIST, FIELD_RECORD */
    json_t *(*derive)(const void *owner); /* FIELD_DERIVED */
    /* If set, decides in place of the default whether the member is written. */
    bool (*written)(const void *owner);
    bool required; /* Always written, and JSON without it is damaged. Never for a new field. */
    bool readable; /* Text that is not UTF-8 is mended, so that it is always a string. */
    bool inlined;  /* A record whose members stand among its owner's. */
    bool keyed;    /* A list that is written as an object, with its first field as the key. */
    bool streamed; /* A list that may be too long to hold as JSON: see record_text.h. */
};

struct record {
    const char *name; /* The struct's. */
    const struct field *fields;
    size_t size;
    void *(*create)(void); /* Needed if it has arrays; else it starts as zeroes. */
};

/* For tables: `{MEMBER(log, name, FIELD_TEXT)}` and `RECORD(log, log_fields)`. */
#define MEMBER(owner, member, field_type)                                                          \
    .name = #member, .type = (field_type), .offset = offsetof(struct owner, member)
#define NAMES(table) .names = (table), .name_count = G_N_ELEMENTS(table)
#define RECORD(owner, table, ...)                                                                  \
    (&(const struct record){                                                                       \
        .name = #owner, .fields = (table), .size = sizeof(struct owner), __VA_ARGS__})
#define LIST_OF(...) .record = RECORD(__VA_ARGS__)
#define POINTS_TO(...) .record = RECORD(__VA_ARGS__)

#define EACH_FIELD(item, fields) for (const struct field *(item) = (fields); (item)->name; (item)++)

void *record_create(const struct record *record);
size_t field_size(const struct field *field); /* Of its member. */

json_t *record_to_json(const struct field *fields, const void *owner);

/* Fills a struct that is as it was created. After an error, free it as usual. */
bool record_from_json(const struct field *fields, const json_t *json, void *owner, GError **error);

/* The same in parts. The first gives NULL for a member that is not written. The last follows the
 * reading of all that `json` has, and deals with what it lacks. */
json_t *field_to_json(const struct field *field, const void *owner);
bool field_from_json(const struct field *field, json_t *json, void *owner, GError **error);
bool record_complete(const struct field *fields, const json_t *json, void *owner, GError **error);

/* Applies each field's rule. It may take members of `from`, which is then good only for freeing. */
void record_merge(const struct field *fields, void *into, void *from);
