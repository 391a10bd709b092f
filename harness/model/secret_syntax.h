/* Finds secrets by how they are written: after a telling name, in a URL, in SQL, or in a shape that
 * only keys have. It remembers nothing; secrets.h does. */
#pragma once

#include "model/common.h"

/* Whether a header, member, column or key of this name holds a secret. */
bool secret_is_member(const char *name);

/* Variables are named more loosely: STRIPE_KEY holds a secret, though a JSON `key` rarely does. */
bool secret_is_variable(const char *name);

/* Calls `found` with each secret in `text`, in no order. They may overlap. */
typedef void (*secret_found)(const char *secret, size_t size, void *context);
void secret_syntax_find(const char *text, secret_found found, void *context);
