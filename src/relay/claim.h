/* A claim makes some pending messages this relay's own. It is a lock in an open transaction, so it
 * ends with the relay and there is nothing to recover after a crash. */
#pragma once

#include "base/db.h"

enum { CLAIM_ROW, CLAIM_ID, CLAIM_AGGREGATE, CLAIM_SEQUENCE, CLAIM_PAYLOAD };

/* Begins a transaction and returns a batch's rows, from the aggregates that sort after `after`. */
PGresult *claim_batch(PGconn *db, const char *after, GError **error);
