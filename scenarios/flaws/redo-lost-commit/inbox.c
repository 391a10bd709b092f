/* Wrong: takes a COMMIT that failed for one that rolled back, and writes the same things again. */
#include "consumer/inbox.h"

extern const char record_sql[];

static bool write_effect(PGconn *db, const struct handler *handler, const struct message *message,
                         GError **error)
{
    return handler->apply(db, message, error) && db_commit(db, error);
}

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error)
{
    const char *const *identity = PARAMS(handler->name, message->id);
    g_autoptr(PGresult) first =
        db_begin(db, error) ? db_query(db, record_sql, identity, error) : NULL;
    if (!first)
        return false;
    if (!db_flag(first, 0, 0))
        return db_commit(db, error);
    if (write_effect(db, handler, message, NULL))
        return true;

    PQreset(db);
    return db_begin(db, error) && db_run(db, record_sql, identity, error) &&
           write_effect(db, handler, message, error);
}
