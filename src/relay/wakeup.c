#include "relay/wakeup.h"

#include "base/stop.h"

bool wakeup_listen(PGconn *db, GError **error)
{
    return db_run(db, "LISTEN outbox", NULL, error);
}

static bool take_wakeups(PGconn *db)
{
    bool any = false;
    for (PGnotify *wakeup; (wakeup = PQnotifies(db)); any = true)
        PQfreemem(wakeup);
    return any;
}

bool wakeup_wait(PGconn *db, int timeout_ms, GError **error)
{
    /* One that came during the last claim is in libpq's hands already, not in the socket. */
    while (!take_wakeups(db) && stop_or_input(PQsocket(db), timeout_ms))
        if (!PQconsumeInput(db))
            return db_fail(db, error);
    return true;
}
