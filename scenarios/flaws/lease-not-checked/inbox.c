/* Wrong: takes a lease on the message, and finishes without asking whether the lease still holds.
 * Here an inbox row with no attempts is a lease. */
#include "consumer/inbox.h"

#include "base/error.h"

extern const char record_sql[];

static const char lease_sql[] =
    "INSERT INTO inbox (handler, message_id, attempts) VALUES ($1, $2, 0)"
    " ON CONFLICT (handler, message_id) DO UPDATE SET received_at = now()"
    " WHERE inbox.attempts > 0 OR inbox.received_at < now() - interval '20 seconds'"
    " RETURNING attempts > 0 AS done";

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error)
{
    const char *const *identity = PARAMS(handler->name, message->id);
    g_autoptr(PGresult) lease = db_query(db, lease_sql, identity, error);
    if (!lease)
        return false;
    if (PQntuples(lease) == 0)
        return fail(error, ERROR_UNAVAILABLE, "another consumer holds the lease");
    if (db_flag(lease, 0, 0))
        return true;
    return db_begin(db, error) && handler->apply(db, message, error) &&
           db_run(db, record_sql, identity, error) && db_commit(db, error);
}
