/* Rows as the checks need them: as keys, as words, and as the witnesses of a finding. */
#pragma once

#include "model/result.h"
#include "model/words.h"

/* NULL for SQL's NULL, and past the last column. */
const char *row_value(const json_t *row, size_t column);

/* Equal for equal rows only: NULL differs from every string, and columns do not run together. */
char *row_key(const json_t *row);

/* The multiset `rows` less `others`, in the order of `rows`. */
json_t *rows_less(const json_t *rows, const json_t *others, char *(*key_of)(const json_t *row));

/* One short line for people: `o1`, or `(o1, NULL)` for several columns. */
char *row_text(const json_t *row);
char *value_text(const char *value);
char *json_words(const json_t *json);

/* `path` has dots between members; a number picks from an array. NULL if there is none. */
const json_t *json_member_at(const json_t *json, const char *path);

/* Adds a finding to the result, which owns it. */
struct finding *finding_add(struct trial_result *result, const char *check,
                            enum violation_kind kind, const char *subject, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* Both keep only the first few witnesses. */
void finding_witness(struct finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);
void finding_witness_rows(struct finding *finding, const char *prefix, const json_t *rows);
