/* The change-capture source takes messages from the write-ahead log instead of searching for them.
 * A change stays owed, in memory and unconfirmed, until its row is published or set aside. */
#include "base/settings.h"
#include "base/stop.h"
#include "relay/dispatch.h"
#include "relay/pace.h"
#include "relay/position.h"
#include "relay/source.h"

extern const char standing_sql[];
enum { STANDING_OWED, STANDING_DUE };

/* Past this many changes that cannot go yet, the rest wait in the log. */
enum { MAX_OWED = 20000 };
/* The first wait for a change whose commit is in the log but not yet visible. */
enum { VISIBLE_SOON_MS = 10 };

static PGresult *standing_of(PGconn *db, const GQueue *owed, GError **error)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GString) writers = g_string_new(NULL);
    for (const GList *link = owed->head; link; link = link->next) {
        const struct change *change = link->data;
        g_string_append_printf(rows, "%s%s", link->prev ? "," : "", change->row);
        g_string_append_printf(writers, "%s%s", link->prev ? "," : "", change->writer);
    }
    if (!db_begin(db, error))
        return NULL;
    return db_query(db, standing_sql, PARAMS(rows->str, writers->str), error);
}

/* Drops the changes that need nothing more from us, and fills the batch with those that are due. */
static void sort_out(GQueue *owed, const PGresult *standing, struct batch *batch)
{
    for (int i = 0; i < PQntuples(standing); i++) {
        struct change *change = g_queue_pop_head(owed);
        if (!db_flag(standing, i, STANDING_OWED)) {
            change_free(change);
            continue;
        }
        g_queue_push_tail(owed, change);
        if (db_flag(standing, i, STANDING_DUE) && batch->count < (size_t)settings()->batch_size)
            batch_add(batch, change->row, change->message);
    }
}

/* The batch is a subsequence of `owed`, and borrows its strings. */
static void drop_published(GQueue *owed, const struct batch *batch)
{
    size_t next = 0;
    for (guint left = owed->length; left > 0; left--) {
        struct change *change = g_queue_pop_head(owed);
        bool in_batch = next < batch->count && batch->attempts[next].row == change->row;
        if (in_batch && batch->attempts[next++].outcome == OUTCOME_CONFIRMED)
            change_free(change);
        else
            g_queue_push_tail(owed, change);
    }
}

static bool settle(PGconn *db, struct transport *transport, GQueue *owed, struct batch *batch,
                   GError **error)
{
    g_autoptr(PGresult) standing = standing_of(db, owed, error);
    if (!standing)
        return false;
    sort_out(owed, standing, batch);
    if (!(batch->count > 0 ? dispatch(db, transport, batch, error) : db_commit(db, error)))
        return false;
    drop_published(owed, batch);
    return true;
}

static bool read_more(struct replication *replication, GQueue *owed, int wait_ms, GError **error)
{
    if (owed->length < MAX_OWED)
        return replication_read(replication, owed, settings()->batch_size, wait_ms, error);
    stop_or_input(NO_SOCKET, wait_ms);
    replication->owes_answer = true; /* We are not reading its keepalives. */
    return true;
}

static bool follow(PGconn *db, struct transport *transport, GQueue *owed, GError **error)
{
    g_auto(Replication) replication = {0};
    if (!replication_start(&replication, error))
        return false;

    struct pace pace = PACE_IDLE;
    for (int wait_ms = PACE_IDLE_MS; !stop_requested();) {
        guint known = owed->length;
        if (!read_more(&replication, owed, wait_ms, error))
            return false;
        if (owed->length > known)
            pace.next_wait_ms = VISIBLE_SOON_MS;
        g_auto(Batch) batch = batch_new(owed->length);
        if (owed->length > 0 && !settle(db, transport, owed, &batch, error))
            return false;
        if (!replication_confirm(&replication, position_to_confirm(&replication, owed), error))
            return false;
        wait_ms = owed->length > 0 ? pace_after(&pace, &batch) : PACE_IDLE_MS;
    }
    return true;
}

bool capture_run(PGconn *db, struct transport *transport, GError **error)
{
    GQueue owed = G_QUEUE_INIT;
    bool stopped = follow(db, transport, &owed, error);
    g_queue_clear_full(&owed, change_free);
    return stopped;
}
