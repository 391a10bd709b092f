/* The canonical form of JSON (RFC 8785): one spelling for each content. Jansson's sorted output is
 * not it: numbers and the order of names both differ. */
#pragma once

#include "base/json.h"

#define MAX_SAFE_INTEGER (1LL << 53)
enum { MAX_DEPTH = 32 };

/* Parses JSON, but refuses what the canonical form would blur (duplicate members, integers beyond
 * 2^53), nesting beyond MAX_DEPTH, and \u0000, which PostgreSQL cannot store. */
json_t *canonical_parse(const char *text, size_t size, GError **error);

char *canonical_form(json_t *value);
