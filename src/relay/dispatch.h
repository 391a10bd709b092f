/* A dispatch publishes a batch, waits for the confirmations, and only then marks the rows. A crash
 * in between sends messages again; it never loses one. */
#pragma once

#include "base/db.h"
#include "relay/transport.h"

/* Commits the transaction in which the source found the batch. A message that was not confirmed is
 * no failure: its row records when to try again. */
bool dispatch(PGconn *db, struct transport *transport, struct batch *batch, GError **error);
