/* Requeueing gives a message another try under the same id, so it is harmless if one was enough. */
#include "admin/admin.h"
#include "base/error.h"
#include "consumer/ordering.h"
#include "relay/replication.h"

extern const char reinsert_sql[];

/* Saves wait meanwhile, or a new message could enter the log ahead of an older one. */
static PGresult *reinsert(PGconn *db, const char *message_id, GError **error)
{
    if (!db_begin(db, error) ||
        !db_run(db, "LOCK TABLE outbox_sequences IN EXCLUSIVE MODE", NULL, error))
        return NULL;
    g_autoptr(PGresult) rows = db_query(db, reinsert_sql, PARAMS(message_id), error);
    return rows && db_commit(db, error) ? g_steal_pointer(&rows) : NULL;
}

/* The broker has forgotten what a consumer parked, so the handler runs right here. */
static bool apply_parked(PGconn *db, const PGresult *parked, const char *id, GError **error)
{
    for (int i = 0; i < PQntuples(parked); i++) {
        const struct handler *handler = handler_named(PQgetvalue(parked, i, 0), error);
        const struct message message = {.id = id,
                                        .aggregate = PQgetvalue(parked, i, 1),
                                        .sequence = PQgetvalue(parked, i, 2),
                                        .payload = PQgetvalue(parked, i, 3)};
        if (!handler || !ordering_apply(db, handler, &message, error))
            return false;
    }
    g_autoptr(PGresult) again =
        db_query(db, "SELECT FROM inbox_held WHERE message_id = $1 AND parked_at IS NOT NULL",
                 PARAMS(id), error);
    return again && db_commit(db, error) &&
           (PQntuples(again) == 0 || fail(error, ERROR_BAD_DATA, "%s is parked again", id));
}

bool admin_requeue(PGconn *db, char **arguments, GError **error)
{
    const char *id = arguments[0];
    if (!db_begin(db, error))
        return false;
    g_autoptr(PGresult) parked =
        db_query(db,
                 "DELETE FROM inbox_held"
                 " WHERE message_id = $1 AND parked_at IS NOT NULL AND sequence IS NOT NULL"
                 " RETURNING handler, aggregate, sequence, payload",
                 PARAMS(id), error);
    if (!parked)
        return false;
    if (PQntuples(parked) > 0)
        return apply_parked(db, parked, id, error);

    db_rollback(db);
    g_autoptr(PGresult) rows = reinsert(db, id, error);
    return rows && (PQntuples(rows) > 0 ||
                    fail(error, ERROR_NOT_FOUND, "no readable message has the id %s", id));
}

bool admin_enable_capture(PGconn *db, G_GNUC_UNUSED char **arguments, GError **error)
{
    /* The publication comes first: the slot reads the catalog as it was at each position. */
    if (!db_run(db,
                "DO $$ BEGIN"
                "    CREATE PUBLICATION " REPLICATION_SLOT " FOR TABLE outbox"
                "    WITH (publish = 'insert');"
                " EXCEPTION WHEN duplicate_object THEN END $$",
                NULL, error) ||
        !db_run(db,
                "SELECT pg_create_logical_replication_slot($1, 'pgoutput')"
                " WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = $1)",
                PARAMS(REPLICATION_SLOT), error))
        return false;
    /* The slot knows nothing of what was pending before it. */
    g_autoptr(PGresult) backlog = reinsert(db, "", error);
    return backlog != NULL;
}

bool admin_disable_capture(PGconn *db, G_GNUC_UNUSED char **arguments, GError **error)
{
    return db_run(db,
                  "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots"
                  " WHERE slot_name = $1 AND database = current_database()",
                  PARAMS(REPLICATION_SLOT), error);
}
