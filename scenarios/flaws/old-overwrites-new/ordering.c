/* Wrong: applies messages as they arrive, so the last to arrive has the last word. */
#include "consumer/ordering.h"

bool ordering_apply(PGconn *db, const struct handler *handler, const struct message *message,
                    GError **error)
{
    return handler->apply(db, message, error);
}
