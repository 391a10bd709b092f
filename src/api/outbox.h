/* The outbox, from the writer's side: a message is a row in the writer's own transaction. */
#pragma once

#include "base/db.h"

bool outbox_append(PGconn *db, const char *aggregate, const char *payload, GError **error);
