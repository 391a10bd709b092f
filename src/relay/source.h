/* A source finds the messages that are due and dispatches them, until a stop or a failure. */
#pragma once

#include "base/db.h"
#include "relay/transport.h"

bool polling_run(PGconn *db, struct transport *transport, GError **error);
bool capture_run(PGconn *db, struct transport *transport, GError **error);
