/* A wake-up is a NOTIFY from the outbox. It is only a hint: none is kept for a relay that is not
 * connected, and none is sent when a back-off ends or another relay dies. So the relay looks once
 * after it starts to listen, and again at every time-out. */
#pragma once

#include "base/db.h"

bool wakeup_listen(PGconn *db, GError **error);
/* Returns at a wake-up, the time-out or a stop. */
bool wakeup_wait(PGconn *db, int timeout_ms, GError **error);
