#include "relay/mark.h"

#include "base/error.h"
#include "base/json.h"

extern const char back_off_sql[];

static bool mark_published(PGconn *db, const struct batch *batch, GError **error)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    for (size_t i = 0; i < batch->count; i++)
        if (batch->attempts[i].outcome == OUTCOME_CONFIRMED)
            g_string_append(g_string_append(rows, rows->len ? "," : ""), batch->attempts[i].row);
    return rows->len == 0 ||
           db_run(db,
                  "UPDATE outbox SET published_at = statement_timestamp(), attempts = attempts + 1"
                  " WHERE id = ANY (string_to_array($1, ',')::bigint[])",
                  PARAMS(rows->str), error);
}

static bool mark_failed(PGconn *db, const struct batch *batch, GError **error)
{
    g_autoptr(json_t) failures = json_array();
    const char *reason = NULL;
    for (size_t i = 0; i < batch->count; i++) {
        const struct attempt *attempt = &batch->attempts[i];
        if (attempt->outcome != OUTCOME_DEFERRED && attempt->outcome != OUTCOME_REFUSED)
            continue;
        reason = attempt->reason;
        json_array_append_new(failures,
                              json_pack("{s:s, s:b, s:s}", "id", attempt->row, "refused",
                                        attempt->outcome == OUTCOME_REFUSED, "reason", reason));
    }
    if (!reason)
        return true;
    report("%zu of %zu not published: %s", json_array_size(failures), batch->count, reason);
    g_autofree char *list = json_to_text(g_steal_pointer(&failures));
    return db_run(db, back_off_sql, PARAMS(list), error);
}

bool mark_outcomes(PGconn *db, const struct batch *batch, GError **error)
{
    return mark_published(db, batch, error) && mark_failed(db, batch, error);
}
