/* Wrong: looks the id up, and applies the message if it was not there. Two consumers can both miss.
 */
#include "consumer/inbox.h"

extern const char record_sql[];

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error)
{
    const char *const *identity = PARAMS(handler->name, message->id);
    g_autoptr(PGresult) seen =
        db_query(db, "SELECT FROM inbox WHERE handler = $1 AND message_id = $2", identity, error);
    if (!seen || PQntuples(seen) == 1)
        return seen != NULL;
    return db_begin(db, error) && handler->apply(db, message, error) &&
           db_run(db, record_sql, identity, error) && db_commit(db, error);
}
