/* The polling source claims a batch, dispatches it, and sleeps when there is none. Full batches go
 * round the aggregates in turn, so that no backlog starves another. */
#include "base/settings.h"
#include "base/stop.h"
#include "relay/claim.h"
#include "relay/dispatch.h"
#include "relay/pace.h"
#include "relay/source.h"
#include "relay/wakeup.h"

static struct batch batch_of(const PGresult *rows)
{
    struct batch batch = batch_new(PQntuples(rows));
    for (int i = 0; i < PQntuples(rows); i++)
        batch_add(&batch, PQgetvalue(rows, i, CLAIM_ROW),
                  (struct message){.id = PQgetvalue(rows, i, CLAIM_ID),
                                   .aggregate = PQgetvalue(rows, i, CLAIM_AGGREGATE),
                                   .sequence = PQgetvalue(rows, i, CLAIM_SEQUENCE),
                                   .payload = PQgetvalue(rows, i, CLAIM_PAYLOAD)});
    return batch;
}

/* The aggregate after which the next claim starts: the last one tried, if any may have been left
 * out. "" starts a new round. */
static const char *bookmark_of(const struct batch *batch)
{
    size_t tried = batch->count;
    while (tried > 0 && batch->attempts[tried - 1].outcome == OUTCOME_UNTRIED)
        tried--;
    bool more = tried < batch->count || batch->count == (size_t)settings()->batch_size;
    return more && tried > 0 ? batch->attempts[tried - 1].message.aggregate : "";
}

bool polling_run(PGconn *db, struct transport *transport, GError **error)
{
    g_autoptr(GString) bookmark = g_string_new("");
    struct pace pace = PACE_IDLE;
    if (!wakeup_listen(db, error))
        return false;

    while (!stop_requested()) {
        g_autoptr(PGresult) rows = claim_batch(db, bookmark->str, error);
        if (!rows)
            return false;
        g_auto(Batch) batch = batch_of(rows);
        if (!(batch.count > 0 ? dispatch(db, transport, &batch, error) : db_commit(db, error)))
            return false;

        bool only_end_of_round = batch.count == 0 && bookmark->len > 0;
        g_string_assign(bookmark, bookmark_of(&batch));
        if (!wakeup_wait(db, only_end_of_round ? 0 : pace_after(&pace, &batch), error))
            return false;
    }
    return true;
}
