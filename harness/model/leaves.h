/* The leaves of a JSON value: its scalars, each with the path that leads to it. */
#pragma once

#include "model/common.h"

/* A path has dots between members, and is the same for all items of an array. A key with a digit
 * is data: the path has `*` there, and the key is a leaf. A string that holds a JSON object or
 * array is entered too. `value` lasts for the call only. */
typedef void leaf_visitor(const char *path, const json_t *value, void *context);

/* Text that is not JSON is one leaf, a string. */
void leaves_visit(const char *text, leaf_visitor *visit, void *context);

/* A string as it is, and anything else as JSON. */
char *leaf_text(const json_t *value);

/* The last member of a path. */
const char *leaf_name(const char *path);
