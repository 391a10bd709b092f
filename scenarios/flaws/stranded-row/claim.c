/* Wrong: a claim is a committed flag instead of a lock, and it never expires. */
#include "relay/claim.h"

extern const char claim_sql[];

PGresult *claim_batch(PGconn *db, const char *after, GError **error)
{
    g_autofree char *sql = g_strdup_printf(
        "WITH claimed AS (%s), flagged AS ("
        "    UPDATE outbox SET retry_at = 'infinity' WHERE id IN (SELECT id FROM claimed))"
        " SELECT * FROM claimed",
        claim_sql);
    g_autoptr(PGresult) rows = db_query(db, sql, PARAMS(after, "100"), error);
    return rows && db_begin(db, error) ? g_steal_pointer(&rows) : NULL;
}
