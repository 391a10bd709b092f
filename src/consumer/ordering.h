/* Ordering applies each aggregate's messages by sequence number, however they arrive. One that is
 * early is held in the database, and is applied with the one that closes the gap. */
#pragma once

#include "consumer/handler.h"

/* In the open transaction: applies, holds or parks the message. */
bool ordering_apply(PGconn *db, const struct handler *handler, const struct message *message,
                    GError **error);
