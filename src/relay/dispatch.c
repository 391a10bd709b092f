#include "relay/dispatch.h"

#include "base/point.h"
#include "relay/mark.h"

bool dispatch(PGconn *db, struct transport *transport, struct batch *batch, GError **error)
{
    if (!point("relay/before-publish", error))
        return false;
    transport_publish(transport, batch);
    if (!point("relay/after-publish", error) || !point("relay/before-mark", error))
        return false;
    return mark_outcomes(db, batch, error) && db_commit(db, error);
}
