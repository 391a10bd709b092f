/* Work that is visibly owed: the scenario's `pending` rows, and the brokers' backlog. */
#include "trial/state.h"

static json_t *read_pending(struct trial *trial)
{
    if (trial->rig->postgres->server.absences > 0)
        return NULL;
    g_autoptr(GError) error = NULL;
    const char *sql = trial->scenario->pending;
    json_t *rows = ledger_is_needed(sql)
                       ? ledger_query(trial, (struct ledger_query){.sql = sql}, &error)
                       : postgres_rows(trial->rig->postgres, sql, NULL, &error);
    /* A service may lock the table, or make it only as it starts. The checks ask again. */
    if (!rows && error->code != ERROR_LOCKED && !trial->starting &&
        trial->result->faults_struck == 0) {
        g_propagate_prefixed_error(&trial->error, g_steal_pointer(&error), "pending: ");
        rig_locate(trial->rig, trial->scenario->pending_line, &trial->error);
    }
    return rows;
}

void owed_observe(struct trial *trial)
{
    if (!trial->scenario->pending || trial->sightings)
        return;
    g_autoptr(json_t) rows = read_pending(trial);
    trial->pending_unknown = rows == NULL;
    if (!rows)
        return;
    int64_t now_us = trial_now_us(trial);
    g_autoptr(GHashTable) before = trial->pending_since;
    trial->pending_since = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    GHashTableIter items;
    void *since_us;
    for (g_hash_table_iter_init(&items, before); g_hash_table_iter_next(&items, NULL, &since_us);)
        trial->result->oldest_pending_us =
            MAX(trial->result->oldest_pending_us, now_us - *(int64_t *)since_us);

    size_t index, kept = 0;
    json_t *row;
    json_array_foreach (rows, index, row) {
        /* The first column names the item; others, such as a count of attempts, may change. */
        const char *id = json_string_value(json_array_get(row, 0));
        const int64_t *first_us = g_hash_table_lookup(before, id ? id : "");
        kept += g_hash_table_insert(trial->pending_since, g_strdup(id ? id : ""),
                                    g_memdup2(first_us ? first_us : &now_us, sizeof now_us)) &&
                first_us;
    }
    if (kept < g_hash_table_size(before))
        settle_note_activity(trial, true);
}

bool owed_backlog(struct trial *trial, struct backlog *backlog)
{
    *backlog = (struct backlog){0};
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->backlog && (!server_is_up(server) || trial->error ||
                                      !server->kind->backlog(server, backlog, &trial->error)))
            return false;
    return true;
}

bool owed_visibly(struct trial *trial, bool counting_suspicion)
{
    struct backlog backlog;
    return trial->pending_unknown || g_hash_table_size(trial->pending_since) > 0 ||
           !owed_backlog(trial, &backlog) || backlog.messages > 0 ||
           (counting_suspicion && backlog.may_hide_more && !on_real_time(trial));
}
