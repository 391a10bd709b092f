/* A handler is one thing that a saved plan causes. It writes only to the open transaction, which is
 * what lets the inbox make it happen once. Its name is also its consumer group. */
#pragma once

#include "base/db.h"
#include "base/message.h"

struct handler {
    const char *name;
    /* ERROR_BAD_DATA parks the message. After any other failure it comes again. */
    bool (*apply)(PGconn *db, const struct message *message, GError **error);
};

const struct handler *handler_named(const char *name, GError **error);
