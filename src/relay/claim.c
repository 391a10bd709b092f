#include "relay/claim.h"

#include "base/settings.h"

extern const char claim_sql[];

PGresult *claim_batch(PGconn *db, const char *after, GError **error)
{
    if (!db_begin(db, error))
        return NULL;
    return db_query(db, claim_sql, PARAMS(after, NUMBER(settings()->batch_size)), error);
}
