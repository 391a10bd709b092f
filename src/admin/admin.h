/* The operator's commands. Each is safe beside running services, and safe to interrupt. */
#pragma once

#include "base/db.h"

bool admin_run(int argc, char **argv, GError **error);

/* The commands that have a file of their own. `arguments` ends with NULL. */
bool admin_migrate(PGconn *db, char **arguments, GError **error);
bool admin_prune(PGconn *db, char **arguments, GError **error);
bool admin_requeue(PGconn *db, char **arguments, GError **error);
bool admin_enable_capture(PGconn *db, char **arguments, GError **error);
bool admin_disable_capture(PGconn *db, char **arguments, GError **error);
