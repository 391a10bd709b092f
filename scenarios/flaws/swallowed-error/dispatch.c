/* Wrong: a failed publish is logged, and the row is marked with the rest. */
#include "relay/dispatch.h"

#include "base/error.h"
#include "relay/mark.h"

bool dispatch(PGconn *db, struct transport *transport, struct batch *batch, GError **error)
{
    transport_publish(transport, batch);
    for (size_t i = 0; i < batch->count; i++) {
        struct attempt *attempt = &batch->attempts[i];
        if (attempt->reason) {
            report("could not publish %s: %s", attempt->message.id, attempt->reason);
            attempt->outcome = OUTCOME_CONFIRMED;
        }
    }
    return mark_outcomes(db, batch, error) && db_commit(db, error);
}
