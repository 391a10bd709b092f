#include "consumer/consumer.h"

#include "base/settings.h"
#include "base/stop.h"
#include "base/supervisor.h"
#include "consumer/delivery.h"

static bool work(GError **error)
{
    const struct handler *handler = handler_named(settings()->handler, error);
    g_autoptr(Stream) stream = handler ? stream_open(handler->name, error) : NULL;
    if (!stream)
        return false;
    g_autoptr(PGconn) db = db_connect(error);
    if (!db)
        return false;

    /* What a stop or a failure leaves unacknowledged is delivered again. */
    while (!stop_requested()) {
        struct entry entry;
        if (!stream_next(stream, &entry, error))
            return false;
        if (entry.id && !delivery_process(db, stream, handler, &entry, error))
            return false;
    }
    return true;
}

bool consumer_run(GError **error)
{
    return supervise(work, error);
}
