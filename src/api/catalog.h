/* The catalog is a series of immutable revisions, each a set of exercises. A revision can be
 * withdrawn: the plans that pin it stay, and no new one may. */
#pragma once

#include "base/db.h"

/* Checks a plan's exercises (JSON) against the revision, and keeps the revision on offer until the
 * open transaction ends. A withdrawal either came first and is seen, or waits for the commit. */
bool catalog_pin(PGconn *db, gint64 revision, const char *exercises, GError **error);

/* `ids` is a JSON array of strings. */
bool catalog_publish(PGconn *db, const char *ids, gint64 *revision, GError **error);
bool catalog_withdraw(PGconn *db, gint64 revision, GError **error);
