/* Wrong: no outbox. The plan commits, and then the API tells the broker itself. */
#include "api/save.h"

#include "api/catalog.h"
#include "base/redis.h"

bool save_plan(PGconn *db, const struct intent *intent, const struct plan *plan, char **earlier,
               GError **error)
{
    if (!db_begin(db, error) || !idempotency_claim(db, intent, plan->receipt, earlier, error))
        return false;
    if (*earlier)
        return true;
    g_autoptr(PGresult) sequence =
        db_query(db, "SELECT outbox_next_sequence($1)", PARAMS(plan->student), error);
    if (!sequence || !plan_insert(db, plan, error) ||
        !catalog_pin(db, plan->revision, plan->exercises, error) || !db_commit(db, error))
        return false;

    g_autoptr(redisContext) redis = redis_connect(error);
    if (!redis)
        return false;
    g_autoptr(redisReply) added =
        redis_call(redis, error, "XADD plans * id %s aggregate %s sequence %s payload %s", plan->id,
                   plan->student, PQgetvalue(sequence, 0, 0), plan->event);
    return added != NULL;
}
