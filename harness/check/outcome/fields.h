/* Rows as lists of fields, with those masked that are not compared. */
#pragma once

#include "model/common.h"

/* A table's masks are a JSON object, from a field's path to one of these. */
enum mask {
    MASK_NONE,
    MASK_BUT_NUMBERS, /* As MASK_VALUE, except for small numbers, as in a table of key and value. */
    MASK_VALUE,       /* It only matters whether it is null. */
    MASK_TIME,        /* As MASK_VALUE, but see times.h. */
    MASK_FIELD,       /* It does not matter at all, and nor does what is inside it. */
};

#define MASKED "\x01" /* Stands for any masked value. */

enum mask mask_at(const json_t *masks, const char *path);

/* An array of [path, value], with the value as text or null. */
json_t *fields_of_row(const char *row, const json_t *masks);

/* The same for all rows together: from each path to the array of its values, unmasked. */
json_t *fields_of_table(const json_t *rows);

/* Small enough to be a count or an amount, and not a time or a random number. */
bool is_small_number(const char *value);

/* The multiset `rows` less `others`, by their text. */
json_t *rows_unmatched(const json_t *rows, const json_t *others);

/* Equal for rows that are equal under the masks. */
char *fields_key(const json_t *fields);

/* The rows that one side has more often than the other, as arrays of fields. */
typedef struct difference {
    json_t *extra, *missing;
} Difference;

struct difference difference_between(const json_t *rows, const json_t *clean, const json_t *masks);
bool difference_is_empty(const struct difference *difference);
void difference_clear(struct difference *difference);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Difference, difference_clear)
bool tables_differ(const json_t *rows, const json_t *clean, const json_t *masks);
