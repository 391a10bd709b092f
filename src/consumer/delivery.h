/* A delivery is acknowledged only after the database has committed it. A crash in between brings
 * the message back, and the inbox knows it. */
#pragma once

#include "consumer/handler.h"
#include "consumer/stream.h"

bool delivery_process(PGconn *db, struct stream *stream, const struct handler *handler,
                      const struct entry *entry, GError **error);
