#include "api/idempotency.h"

#include "base/error.h"
#include "base/settings.h"

extern const char take_key_sql[];

static bool recall(PGconn *db, const struct intent *intent, char **earlier, GError **error)
{
    g_autoptr(PGresult) stored = db_query(
        db, "SELECT fingerprint, receipt FROM idempotency_keys WHERE teacher = $1 AND key = $2",
        PARAMS(intent->teacher, intent->key), error);
    if (!stored)
        return false;
    g_assert(PQntuples(stored) == 1); /* take_key.sql locked it, so pruning cannot have it. */
    if (!g_str_equal(PQgetvalue(stored, 0, 0), intent->fingerprint))
        return fail(error, ERROR_KEY_CONFLICT, "use a new key for a different plan");
    *earlier = g_strdup(PQgetvalue(stored, 0, 1));
    return true;
}

bool idempotency_claim(PGconn *db, const struct intent *intent, const char *receipt, char **earlier,
                       GError **error)
{
    g_autoptr(PGresult) taken = db_query(db, take_key_sql,
                                         PARAMS(intent->teacher, intent->key, intent->fingerprint,
                                                receipt, NUMBER(settings()->key_retention_s)),
                                         error);
    return taken && (PQntuples(taken) == 1 || recall(db, intent, earlier, error));
}
