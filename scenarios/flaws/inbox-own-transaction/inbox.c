/* Wrong: the message's id commits by itself, before the transaction of its effect. */
#include "consumer/inbox.h"

#include "consumer/ordering.h"

extern const char record_sql[];

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error)
{
    g_autoptr(PGresult) first = db_query(db, record_sql, PARAMS(handler->name, message->id), error);
    if (!first || !db_flag(first, 0, 0))
        return first != NULL;
    return db_begin(db, error) && ordering_apply(db, handler, message, error) &&
           db_commit(db, error);
}
