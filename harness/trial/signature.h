/* Signs a webhook as its provider does. Each try is signed anew, since receivers refuse an old
 * time. */
#pragma once

#include "scenario/scenario.h"
#include "wire/http.h"

/* Replaces the headers of an earlier signature. */
void signature_add(struct http_message *request, const struct sign_spec *sign, int64_t wall_us);
