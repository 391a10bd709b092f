/* The routes turn a request into a response. Every failure becomes a problem document. */
#pragma once

#include "api/http.h"
#include "api/pool.h"

struct response routes_answer(struct pool *pool, const struct request *request);
