#include "base/supervisor.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"

enum { FIRST_PAUSE_MS = 100, LONGEST_PAUSE_MS = 15000 };

bool supervise(bool (*work)(GError **error), GError **error)
{
    int pause_ms = FIRST_PAUSE_MS;
    while (!stop_requested()) {
        g_autoptr(GError) failure = NULL;
        gint64 started_ms = clock_ms();
        if (work(&failure))
            continue;
        if (failure->code == ERROR_USAGE)
            return fail(error, ERROR_USAGE, "%s", failure->message);

        if (clock_ms() - started_ms > LONGEST_PAUSE_MS)
            pause_ms = FIRST_PAUSE_MS;
        report("%s; trying again in %d ms", failure->message, pause_ms);
        stop_or_input(NO_SOCKET, pause_ms);
        pause_ms = MIN(2 * pause_ms, LONGEST_PAUSE_MS);
    }
    return true;
}
