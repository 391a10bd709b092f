#include "consumer/delivery.h"

#include "base/point.h"
#include "consumer/held.h"
#include "consumer/inbox.h"

enum { MAX_NAME_BYTES = 255 };

static bool is_name(const char *text)
{
    return text && *text && strlen(text) <= MAX_NAME_BYTES;
}

static bool is_readable(const struct message *message)
{
    return is_name(message->id) && is_name(message->aggregate) && message->payload &&
           message->sequence &&
           g_ascii_string_to_signed(message->sequence, 10, 1, G_MAXINT64, NULL, NULL);
}

bool delivery_process(PGconn *db, struct stream *stream, const struct handler *handler,
                      const struct entry *entry, GError **error)
{
    bool committed = is_readable(&entry->message)
                         ? inbox_receive(db, handler, &entry->message, error)
                         : held_park_unreadable(db, handler, entry->id, &entry->message, error);
    return committed && point("consumer/before-ack", error) &&
           stream_acknowledge(stream, entry, error);
}
