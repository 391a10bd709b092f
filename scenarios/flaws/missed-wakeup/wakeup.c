/* Wrong: trusts NOTIFY. The relay reads its backlog at start-up, but after a reconnect it only
 * listens again, and when idle it never looks by itself. */
#include "relay/wakeup.h"

#include "base/stop.h"
#include "relay/pace.h"

bool wakeup_listen(PGconn *db, GError **error)
{
    static bool listened_before;
    if (!db_run(db, "LISTEN outbox", NULL, error))
        return false;
    if (listened_before)
        return wakeup_wait(db, FOR_EVER, error);
    listened_before = true;
    return true;
}

bool wakeup_wait(PGconn *db, int timeout_ms, GError **error)
{
    PGnotify *wakeup;
    while (!(wakeup = PQnotifies(db)) &&
           stop_or_input(PQsocket(db), timeout_ms == PACE_IDLE_MS ? FOR_EVER : timeout_ms))
        if (!PQconsumeInput(db))
            return db_fail(db, error);
    PQfreemem(wakeup);
    return true;
}
