/* Wrong: the message gets its id when it is sent, so each attempt looks like a new message. */
#include "relay/claim.h"

extern const char claim_sql[];

PGresult *claim_batch(PGconn *db, const char *after, GError **error)
{
    g_autofree char *sql = g_strdup_printf(
        "SELECT id, gen_random_uuid(), aggregate, sequence, payload FROM (%s) claimed", claim_sql);
    return db_begin(db, error) ? db_query(db, sql, PARAMS(after, "100"), error) : NULL;
}
