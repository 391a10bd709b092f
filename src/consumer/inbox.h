/* The inbox turns "at least once" into one effect: a message's id commits in the same transaction
 * as what it causes. Each handler has its own, and repeats are counted there as attempts. */
#pragma once

#include "consumer/handler.h"

bool inbox_receive(PGconn *db, const struct handler *handler, const struct message *message,
                   GError **error);
