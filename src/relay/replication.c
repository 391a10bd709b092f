#include "relay/replication.h"

#include "base/error.h"
#include "base/stop.h"
#include "relay/pgoutput.h"

enum { ROW, MESSAGE_ID, AGGREGATE, SEQUENCE, PAYLOAD, WRITER, COLUMNS };
enum { WAL_SEGMENT_BYTES = 16 * 1024 * 1024 };

static struct change *change_new(char **columns, guint64 before)
{
    g_assert(g_strv_length(columns) >= COLUMNS);
    struct change *change = g_new(struct change, 1);
    *change = (struct change){.row = columns[ROW],
                              .message = {.id = columns[MESSAGE_ID],
                                          .aggregate = columns[AGGREGATE],
                                          .sequence = columns[SEQUENCE],
                                          .payload = columns[PAYLOAD]},
                              .writer = columns[WRITER],
                              .before = before,
                              .columns = columns};
    return change;
}

void change_free(void *change)
{
    g_strfreev(((struct change *)change)->columns);
    g_free(change);
}

bool replication_start(struct replication *replication, GError **error)
{
    replication->link = db_connect_for_replication(error);
    return replication->link &&
           db_run(replication->link,
                  "START_REPLICATION SLOT " REPLICATION_SLOT " LOGICAL 0/0"
                  " (proto_version '1', publication_names '" REPLICATION_SLOT "')",
                  NULL, error);
}

void replication_clear(struct replication *replication)
{
    PQfinish(replication->link);
}

/* Other tables fill the log too. Skipping past them lets the server recycle its files and shut
 * down; it is worth a confirmation only when asked for, or when a whole file can go. */
static void note_keepalive(struct replication *replication, const struct frame *frame)
{
    replication->owes_answer |= frame->wants_answer;
    if (!replication->in_transaction &&
        (frame->wants_answer ||
         (replication->received && frame->position > replication->received + WAL_SEGMENT_BYTES)))
        replication->received = MAX(replication->received, frame->position);
}

static void note(struct replication *replication, const struct frame *frame, GQueue *changes)
{
    switch (frame->kind) {
    case FRAME_BEGIN:
        replication->in_transaction = true;
        break;
    case FRAME_INSERT:
        g_queue_push_tail(changes, change_new(frame->columns, replication->received));
        break;
    case FRAME_COMMIT:
        replication->in_transaction = false;
        replication->received = frame->position;
        break;
    case FRAME_KEEPALIVE:
        note_keepalive(replication, frame);
        break;
    case FRAME_OTHER:
        break;
    }
}

bool replication_read(struct replication *replication, GQueue *changes, size_t limit,
                      int timeout_ms, GError **error)
{
    PGconn *link = replication->link;
    for (size_t full = changes->length + limit; changes->length < full;) {
        char *bytes = NULL;
        int size = PQgetCopyData(link, &bytes, true);
        if (size < 0)
            return fail(error, ERROR_UNAVAILABLE, "PostgreSQL ended the replication stream");
        if (size == 0) {
            if (!stop_or_input(PQsocket(link), timeout_ms))
                break;
            if (!PQconsumeInput(link))
                return db_fail(link, error);
            continue;
        }
        struct frame frame;
        bool decoded = pgoutput_decode(bytes, size, &frame);
        PQfreemem(bytes);
        if (!decoded)
            return fail(error, ERROR_UNAVAILABLE, "PostgreSQL sent a malformed replication frame");
        note(replication, &frame, changes);
        /* Wait on for the rest of a transaction, but never once there is something to do. */
        if (frame.kind == FRAME_COMMIT || frame.kind == FRAME_KEEPALIVE)
            timeout_ms = 0;
    }
    return true;
}

bool replication_confirm(struct replication *replication, guint64 position, GError **error)
{
    if (position <= replication->confirmed && !replication->owes_answer)
        return true;
    replication->confirmed = MAX(replication->confirmed, position);
    replication->owes_answer = false;

    guint64 wire = GUINT64_TO_BE(replication->confirmed);
    const struct __attribute__((packed)) {
        char type;
        guint64 written, flushed, applied, clock;
        char wants_answer;
    } status = {.type = 'r', .written = wire, .flushed = wire, .applied = wire};
    PGconn *link = replication->link;
    return (PQputCopyData(link, (const char *)&status, sizeof status) == 1 && PQflush(link) == 0) ||
           db_fail(link, error);
}
