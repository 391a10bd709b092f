/* Wrong: a stop cancels the work in hand, and "cancelled" is not an error, so it is acknowledged.
 */
#include "consumer/inbox.h"

#include "base/point.h"
#include "base/stop.h"
#include "consumer/ordering.h"

extern const char record_sql[];

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error)
{
    if (!db_begin(db, error))
        return false;
    g_autoptr(PGresult) first = db_query(db, record_sql, PARAMS(handler->name, message->id), error);
    if (!first || (db_flag(first, 0, 0) && !ordering_apply(db, handler, message, error)) ||
        !point("consumer/before-commit", error))
        return false;
    if (stop_requested()) {
        db_rollback(db);
        return true;
    }
    return db_commit(db, error);
}
