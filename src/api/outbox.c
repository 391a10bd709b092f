#include "api/outbox.h"

bool outbox_append(PGconn *db, const char *aggregate, const char *payload, GError **error)
{
    return db_run(db, "SELECT outbox_append($1, $2)", PARAMS(aggregate, payload), error);
}
