/* Marking writes a batch's outcomes to the outbox: published, backing off, or parked. */
#pragma once

#include "base/db.h"
#include "relay/batch.h"

bool mark_outcomes(PGconn *db, const struct batch *batch, GError **error);
