/* Pruning deletes what is both finished and past its retention, a short transaction at a time. */
#include "admin/admin.h"
#include "base/redis.h"
#include "base/settings.h"

#include <stdio.h>

enum { ROWS_PER_DELETE = 10000 };

extern const char prune_outbox_sql[];

static const char prune_keys_sql[] =
    "DELETE FROM idempotency_keys WHERE (teacher, key) IN ("
    "    SELECT teacher, key FROM idempotency_keys"
    "    WHERE expires_at < now() - make_interval(secs => $1) LIMIT $2 FOR UPDATE SKIP LOCKED)";

static const char prune_inbox_sql[] =
    "DELETE FROM inbox WHERE (handler, message_id) IN ("
    "    SELECT handler, message_id FROM inbox"
    "    WHERE received_at < now() - make_interval(secs => $1) LIMIT $2 FOR UPDATE SKIP LOCKED)";

static bool prune_table(PGconn *db, const char *name, const char *sql, int age_s, GError **error)
{
    gint64 total = 0;
    for (gint64 count = ROWS_PER_DELETE; count == ROWS_PER_DELETE; total += count) {
        g_autoptr(PGresult) deleted =
            db_query(db, sql, PARAMS(NUMBER(age_s), NUMBER(ROWS_PER_DELETE)), error);
        if (!deleted)
            return false;
        count = g_ascii_strtoll(PQcmdTuples(deleted), NULL, 10);
    }
    printf("%s: %s pruned\n", name, NUMBER(total));
    return true;
}

/* Lowers `keep_from_ms` to the oldest entry that the group may still need. An entry's id starts
 * with the time at which it was added. */
static bool spare_unfinished(redisContext *redis, const redisReply *group, gint64 *keep_from_ms,
                             GError **error)
{
    g_autoptr(redisReply) pending = redis_call(redis, error, "XPENDING %s %s", settings()->stream,
                                               redis_field(group, "name")->str);
    if (!pending)
        return false;
    const char *ids[] = {redis_field(group, "last-delivered-id")->str, pending->element[1]->str};
    for (size_t i = 0; i < G_N_ELEMENTS(ids) && ids[i]; i++)
        *keep_from_ms = MIN(*keep_from_ms, g_ascii_strtoll(ids[i], NULL, 10));
    return true;
}

static bool prune_stream(GError **error)
{
    const char *stream = settings()->stream;
    g_autoptr(redisContext) redis = redis_connect(error);
    g_autoptr(redisReply) exists = redis ? redis_call(redis, error, "EXISTS %s", stream) : NULL;
    if (!exists || !exists->integer)
        return exists != NULL;
    g_autoptr(redisReply) groups = redis_call(redis, error, "XINFO GROUPS %s", stream);
    if (!groups || groups->elements == 0)
        return groups != NULL; /* Nobody has read anything yet. */

    gint64 keep_from_ms = g_get_real_time() / 1000 - settings()->outbox_retention_s * 1000LL;
    for (size_t i = 0; i < groups->elements; i++)
        if (!spare_unfinished(redis, groups->element[i], &keep_from_ms, error))
            return false;
    g_autoptr(redisReply) trimmed =
        redis_call(redis, error, "XTRIM %s MINID %s", stream, NUMBER(MAX(keep_from_ms, 0)));
    if (trimmed)
        printf("stream: %lld pruned\n", trimmed->integer);
    return trimmed != NULL;
}

bool admin_prune(PGconn *db, G_GNUC_UNUSED char **arguments, GError **error)
{
    return prune_table(db, "outbox", prune_outbox_sql, settings()->outbox_retention_s, error) &&
           prune_table(db, "keys", prune_keys_sql, 0, error) &&
           prune_table(db, "inbox", prune_inbox_sql, settings()->inbox_retention_s, error) &&
           (!settings()->redis_url || prune_stream(error));
}
