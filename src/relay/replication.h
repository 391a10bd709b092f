/* Replication reads the outbox's inserts from a logical slot, in commit order. The slot serves one
 * relay at a time, and starts it at the first transaction past the last confirmed position. */
#pragma once

#include "base/db.h"
#include "base/message.h"

#define REPLICATION_SLOT "practice_outbox" /* The publication has the same name. */

/* One inserted row. */
struct change {
    const char *row;
    struct message message;
    const char *writer; /* Its transaction's id. */
    guint64 before;     /* The position just before its transaction. */
    char **columns;     /* Owns the strings above. */
};

void change_free(void *change);

typedef struct replication {
    PGconn *link;
    guint64 received; /* Every transaction before this position has been read whole. */
    guint64 confirmed;
    bool in_transaction;
    bool owes_answer;
} Replication;

bool replication_start(struct replication *replication, GError **error);
void replication_clear(struct replication *replication);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replication, replication_clear)

/* Appends up to `limit` changes. Waits up to the time-out if the server has sent nothing. */
bool replication_read(struct replication *replication, GQueue *changes, size_t limit,
                      int timeout_ms, GError **error);

/* Lets the server forget all before `position`, for good. Also answers its keepalives. */
bool replication_confirm(struct replication *replication, guint64 position, GError **error);
