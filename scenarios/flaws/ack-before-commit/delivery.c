/* Wrong: the message is acknowledged on arrival, as a client's "auto-ack" does. */
#include "consumer/delivery.h"

#include "consumer/inbox.h"

bool delivery_process(PGconn *db, struct stream *stream, const struct handler *handler,
                      const struct entry *entry, GError **error)
{
    return stream_acknowledge(stream, entry, error) &&
           inbox_receive(db, handler, &entry->message, error);
}
