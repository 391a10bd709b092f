/* Wrong: the key commits as "in progress" before the work, and nothing ever takes it over. */
#include "api/idempotency.h"

#include "base/error.h"

bool idempotency_claim(PGconn *db, const struct intent *intent, const char *receipt, char **earlier,
                       GError **error)
{
    g_autoptr(PGresult) key =
        db_query(db,
                 "INSERT INTO idempotency_keys VALUES ($1, $2, $3, 'new', 'infinity')"
                 " ON CONFLICT (teacher, key) DO UPDATE"
                 " SET receipt = replace(idempotency_keys.receipt, 'new', 'in progress')"
                 " RETURNING receipt, fingerprint",
                 PARAMS(intent->teacher, intent->key, intent->fingerprint), error);
    if (!key)
        return false;
    if (!g_str_equal(PQgetvalue(key, 0, 1), intent->fingerprint))
        return fail(error, ERROR_KEY_CONFLICT, "use a new key for a different plan");
    const char *state = PQgetvalue(key, 0, 0);
    if (g_str_equal(state, "in progress"))
        return fail(error, ERROR_UNAVAILABLE, "a request with this key is in progress");
    if (!g_str_equal(state, "new")) {
        *earlier = g_strdup(state);
        return true;
    }
    return db_commit(db, error) && db_begin(db, error) &&
           db_run(db, "UPDATE idempotency_keys SET receipt = $3 WHERE teacher = $1 AND key = $2",
                  PARAMS(intent->teacher, intent->key, receipt), error);
}
