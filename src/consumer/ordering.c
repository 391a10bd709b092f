#include "consumer/ordering.h"

#include "base/error.h"
#include "consumer/held.h"

/* Also locks the aggregate, so that holding a message cannot race with closing the gap. */
static const char last_applied_sql[] =
    "INSERT INTO inbox_sequences VALUES ($1, $2, 0) ON CONFLICT (handler, aggregate)"
    " DO UPDATE SET sequence = inbox_sequences.sequence RETURNING sequence";

static const char advance_and_release_sql[] =
    "WITH advanced AS ("
    "    UPDATE inbox_sequences SET sequence = $3 WHERE handler = $1 AND aggregate = $2)"
    " DELETE FROM inbox_held WHERE handler = $1 AND aggregate = $2 AND sequence = $3::bigint + 1"
    " RETURNING message_id, sequence, payload";

/* The savepoint keeps a bad message from undoing the good ones before it. */
static bool apply_or_park(PGconn *db, const struct handler *handler, const struct message *message,
                          bool *applied, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (!db_run(db, "SAVEPOINT effect", NULL, error))
        return false;
    *applied = handler->apply(db, message, &failure);
    if (*applied)
        return true;
    if (failure->code != ERROR_BAD_DATA)
        return fail(error, failure->code, "%s", failure->message);
    return db_run(db, "ROLLBACK TO effect", NULL, error) &&
           held_park(db, handler, message, failure->message, error);
}

static bool apply_with_followers(PGconn *db, const struct handler *handler, struct message message,
                                 GError **error)
{
    g_autoptr(PGresult) follower = NULL;
    for (;;) {
        bool applied;
        if (!apply_or_park(db, handler, &message, &applied, error))
            return false;
        if (!applied)
            return true;
        PGresult *next =
            db_query(db, advance_and_release_sql,
                     PARAMS(handler->name, message.aggregate, message.sequence), error);
        PQclear(follower);
        follower = next;
        if (!follower || PQntuples(follower) == 0)
            return follower != NULL;
        message.id = PQgetvalue(follower, 0, 0);
        message.sequence = PQgetvalue(follower, 0, 1);
        message.payload = PQgetvalue(follower, 0, 2);
    }
}

bool ordering_apply(PGconn *db, const struct handler *handler, const struct message *message,
                    GError **error)
{
    g_autoptr(PGresult) last =
        db_query(db, last_applied_sql, PARAMS(handler->name, message->aggregate), error);
    if (!last)
        return false;
    gint64 ahead = g_ascii_strtoll(message->sequence, NULL, 10) - db_number(last, 0, 0);
    if (ahead < 1)
        return true; /* A repeat so late that the inbox has forgotten it. */
    if (ahead > 1)
        return held_keep(db, handler, message, error);
    return apply_with_followers(db, handler, *message, error);
}
