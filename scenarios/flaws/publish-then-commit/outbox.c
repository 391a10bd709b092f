/* Wrong: the message goes to the broker from inside the transaction, which may never commit. */
#include "api/outbox.h"

#include "base/redis.h"

bool outbox_append(PGconn *db, const char *aggregate, const char *payload, GError **error)
{
    g_autoptr(PGresult) next = db_query(db, "SELECT gen_random_uuid(), outbox_next_sequence($1)",
                                        PARAMS(aggregate), error);
    g_autoptr(redisContext) redis = next ? redis_connect(error) : NULL;
    if (!redis)
        return false;
    g_autoptr(redisReply) added =
        redis_call(redis, error, "XADD plans * id %s aggregate %s sequence %s payload %s",
                   PQgetvalue(next, 0, 0), aggregate, PQgetvalue(next, 0, 1), payload);
    return added != NULL;
}
