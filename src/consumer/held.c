#include "consumer/held.h"

#include "base/error.h"
#include "base/json.h"

/* "" stands for null in the aggregate, the sequence and the reason. */
static bool hold(PGconn *db, const struct handler *handler, const struct message *message,
                 const char *reason, GError **error)
{
    return db_run(db,
                  "INSERT INTO inbox_held VALUES ($1, $2, nullif($3, ''), nullif($4, '')::bigint,"
                  "    $5, CASE WHEN $6 <> '' THEN now() END, nullif($6, ''))"
                  " ON CONFLICT DO NOTHING",
                  PARAMS(handler->name, message->id, message->aggregate, message->sequence,
                         message->payload, reason),
                  error);
}

bool held_keep(PGconn *db, const struct handler *handler, const struct message *message,
               GError **error)
{
    return hold(db, handler, message, "", error);
}

bool held_park(PGconn *db, const struct handler *handler, const struct message *message,
               const char *reason, GError **error)
{
    report("parking message %s: %s", message->id, reason);
    return hold(db, handler, message, reason, error);
}

bool held_park_unreadable(PGconn *db, const struct handler *handler, const char *entry_id,
                          const struct message *fields, GError **error)
{
    g_autofree char *found = json_to_text(json_pack("{s:s?, s:s?, s:s?, s:s?}", "id", fields->id,
                                                    "aggregate", fields->aggregate, "sequence",
                                                    fields->sequence, "payload", fields->payload));
    const struct message stand_in = {entry_id, .aggregate = "", .sequence = "", .payload = found};
    return held_park(db, handler, &stand_in,
                     "an entry needs an id, an aggregate, a positive sequence and a payload",
                     error);
}
