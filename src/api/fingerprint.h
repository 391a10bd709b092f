/* A fingerprint tells a retry from a different request under the same key. */
#pragma once

#include "api/http.h"
#include "base/json.h"

/* `document` is the request's body, parsed. */
char *fingerprint_of(const struct request *request, json_t *document);
