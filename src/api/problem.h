/* A problem is an error as the client sees it (RFC 9457). Clients should branch on its `type`. */
#pragma once

#include "api/http.h"
#include "base/error.h"

struct response problem(enum error_code code, const char *detail);
