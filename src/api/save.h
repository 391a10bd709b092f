/* The save: the one transaction that stores a key, its fingerprint and receipt, the plan and the
 * outbox row. All of them exist afterwards, or none. */
#pragma once

#include "api/idempotency.h"
#include "api/plan.h"

/* If the intent was carried out before, sets `earlier` to that receipt and stores nothing.
 * The caller rolls back whatever is left uncommitted. */
bool save_plan(PGconn *db, const struct intent *intent, const struct plan *plan, char **earlier,
               GError **error);
