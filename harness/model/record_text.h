/* Records as JSON text. Jansson's tree of a record is ten times the size of the struct, so the
 * members of a `streamed` list pass through it one at a time. A record that has such a list has no
 * inlined field. */
#pragma once

#include "model/record.h"

char *record_to_text(const struct field *fields, const void *owner);

/* As record_from_json(). Errors start with the line: "12: trials is missing". */
bool record_from_text(const struct field *fields, const char *text, void *owner, GError **error);
