/* Held messages are acknowledged but not applied. They live in the database, so they keep neither
 * the stream nor any other aggregate waiting. */
#pragma once

#include "consumer/handler.h"

/* Until the message before it has been applied. */
bool held_keep(PGconn *db, const struct handler *handler, const struct message *message,
               GError **error);

/* Until an operator requeues it. */
bool held_park(PGconn *db, const struct handler *handler, const struct message *message,
               const char *reason, GError **error);

/* Parks whatever fields there are, under the id that the broker gave them. */
bool held_park_unreadable(PGconn *db, const struct handler *handler, const char *entry_id,
                          const struct message *fields, GError **error);
