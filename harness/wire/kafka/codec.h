/* Kafka's messages to JSON and back, by a layout in a short form of Kafka's own definitions:
 *
 *     "Acks:2 Topics?:*{Name@0-12:s Id@13:u Partitions:*4}"
 *
 * A field is its name, `@` and the versions that have it, `?` if it may be null, and its type:
 * an integer of 1, 2, 4 or 8 bytes, a `s`tring, `b`ytes, a `u`uid, `{fields}`, or `*` for a list.
 * Strings and bytes become JSON strings that need not be UTF-8, and a uuid becomes hex digits.
 * Tagged fields are skipped. */
#pragma once

#include "model/common.h"
#include "wire/cursor.h"

struct kafka_format {
    const char *layout;
    int version;
    bool flexible; /* Lengths are varints, and each struct ends with tagged fields. */
};

/* NULL if the bytes do not fit. A layout may leave out the last fields of a message. */
json_t *kafka_decode(struct kafka_format format, struct cursor *input);

/* A missing member is null if it may be, and else zero or empty. */
void kafka_encode(struct kafka_format format, const json_t *message, GString *output);

bool kafka_read_varint(struct cursor *input, uint64_t *number);
bool kafka_read_signed(struct cursor *input, size_t size, int64_t *number);
bool kafka_skip_tags(struct cursor *input);
void kafka_write_varint(GString *output, uint64_t number);
void kafka_write_number(GString *output, size_t size, int64_t number);
void kafka_overwrite_number(char *at, size_t size, int64_t number);

/* Members of a decoded message: 0, "" or no bytes if they are missing or null. */
int64_t kafka_number(const json_t *message, const char *name);
const char *kafka_text(const json_t *message, const char *name);
struct cursor kafka_bytes(const json_t *message, const char *name);

/* Loops over the list `name` of a message. */
#define KAFKA_EACH(item, message, name)                                                            \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (json_t * (item);                                                                      \
             ((item) = json_array_get(json_object_get(message, name), item##_index));              \
             item##_index++)
