/* Wrong: looks the key up, and stores it if it was not there. Two requests can both miss. */
#include "api/idempotency.h"

#include "base/error.h"

bool idempotency_claim(PGconn *db, const struct intent *intent, const char *receipt, char **earlier,
                       GError **error)
{
    g_autoptr(PGresult) stored = db_query(
        db, "SELECT receipt, fingerprint FROM idempotency_keys WHERE teacher = $1 AND key = $2",
        PARAMS(intent->teacher, intent->key), error);
    if (!stored)
        return false;
    if (PQntuples(stored) == 1) {
        if (!g_str_equal(PQgetvalue(stored, 0, 1), intent->fingerprint))
            return fail(error, ERROR_KEY_CONFLICT, "use a new key for a different plan");
        *earlier = g_strdup(PQgetvalue(stored, 0, 0));
        return true;
    }
    return db_run(db,
                  "INSERT INTO idempotency_keys VALUES ($1, $2, $3, $4, 'infinity')"
                  " ON CONFLICT DO NOTHING",
                  PARAMS(intent->teacher, intent->key, intent->fingerprint, receipt), error);
}
