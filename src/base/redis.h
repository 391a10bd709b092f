/* Redis through hiredis, with a time-out on every answer. After a failure the connection may be
 * out of step with its answers: close it. */
#pragma once

#include <glib.h>
#include <hiredis/hiredis.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisContext, redisFree)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

enum { REDIS_TIMEOUT_MS = 10000 };

/* Checks REDIS_URL without connecting. */
bool redis_configured(GError **error);
redisContext *redis_connect(GError **error);

/* Sends what redisAppendCommand has queued. */
bool redis_flush(redisContext *redis, GError **error);
/* The next answer, which may be a refusal. */
redisReply *redis_answer(redisContext *redis, GError **error);
/* False, with the error set, if the answer is a refusal or is missing. */
bool redis_accepted(const redisReply *answer, GError **error);

/* One command, in hiredis's format, and its answer. A refusal is a failure. */
redisReply *redis_call(redisContext *redis, GError **error, const char *format, ...);

/* The value of `name` in a list of alternating names and values, or NULL. */
const redisReply *redis_field(const redisReply *pairs, const char *name);
