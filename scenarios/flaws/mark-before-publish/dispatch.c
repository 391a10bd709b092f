/* Wrong: the rows are marked first, so that no lock is held while the broker is slow. */
#include "relay/dispatch.h"

#include "relay/mark.h"

bool dispatch(PGconn *db, struct transport *transport, struct batch *batch, GError **error)
{
    for (size_t i = 0; i < batch->count; i++)
        batch->attempts[i].outcome = OUTCOME_CONFIRMED;
    if (!mark_outcomes(db, batch, error) || !db_commit(db, error))
        return false;
    transport_publish(transport, batch);
    return true;
}
