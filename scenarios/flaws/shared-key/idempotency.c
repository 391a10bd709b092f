/* Wrong: all teachers share one space of keys. */
#include "api/idempotency.h"

#include "base/error.h"

bool idempotency_claim(PGconn *db, const struct intent *intent, const char *receipt, char **earlier,
                       GError **error)
{
    g_autoptr(PGresult) stored =
        db_query(db,
                 "INSERT INTO idempotency_keys VALUES ('everyone', $1, $2, $3, 'infinity')"
                 " ON CONFLICT (teacher, key) DO UPDATE SET key = $1"
                 " RETURNING receipt, fingerprint",
                 PARAMS(intent->key, intent->fingerprint, receipt), error);
    if (stored && !g_str_equal(PQgetvalue(stored, 0, 1), intent->fingerprint))
        return fail(error, ERROR_KEY_CONFLICT, "use a new key for a different plan");
    if (stored && !g_str_equal(PQgetvalue(stored, 0, 0), receipt))
        *earlier = g_strdup(PQgetvalue(stored, 0, 0));
    return stored != NULL;
}
