/* Wrong: claims are committed flags, which a lone relay clears once on each new connection. That
 * survives any one fault. But the clearing ignores its own error, and does not run again. */
#include "relay/claim.h"

extern const char claim_sql[];

PGresult *claim_batch(PGconn *db, const char *after, GError **error)
{
    bool recovered = g_strcmp0(PQparameterStatus(db, "application_name"), "recovered") == 0;
    if (!recovered) {
        db_run(db, "UPDATE outbox SET retry_at = now() WHERE retry_at = 'infinity'", NULL, NULL);
        if (!db_run(db, "SET application_name = recovered", NULL, error))
            return NULL;
    }

    g_autofree char *sql = g_strdup_printf(
        "WITH claimed AS (%s), flagged AS ("
        "    UPDATE outbox SET retry_at = 'infinity' WHERE id IN (SELECT id FROM claimed))"
        " SELECT * FROM claimed",
        claim_sql);
    g_autoptr(PGresult) rows = db_query(db, sql, PARAMS(after, "100"), error);
    return rows && db_begin(db, error) ? g_steal_pointer(&rows) : NULL;
}
