#include "relay/position.h"

/* The server resumes by whole transactions, so one unsettled row holds back all of its own. */
guint64 position_to_confirm(const struct replication *replication, GQueue *owed)
{
    const struct change *oldest = g_queue_peek_head(owed);
    return oldest ? oldest->before : replication->received;
}
