/* Wrong: trusts the broker to deliver each message once. */
#include "consumer/inbox.h"

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error)
{
    return db_begin(db, error) && handler->apply(db, message, error) && db_commit(db, error);
}
