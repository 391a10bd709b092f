/* Wrong: the inbox is in this process's memory, and a partition does not stay with one process. */
#include "consumer/inbox.h"

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error)
{
    static GHashTable *applied;
    if (!applied)
        applied = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(applied, message->id))
        return true;
    return db_begin(db, error) && handler->apply(db, message, error) && db_commit(db, error) &&
           g_hash_table_add(applied, g_strdup(message->id));
}
