#include "relay/relay.h"

#include "base/error.h"
#include "base/settings.h"
#include "base/supervisor.h"
#include "relay/source.h"

static const struct source {
    const char *name;
    bool (*run)(PGconn *db, struct transport *transport, GError **error);
} sources[] = {{"polling", polling_run}, {"capture", capture_run}};

static const struct source *chosen_source(GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (g_str_equal(settings()->source, sources[i].name))
            return &sources[i];
    g_set_error(error, PRACTICE_ERROR, ERROR_USAGE, "RELAY_SOURCE must be polling or capture");
    return NULL;
}

static bool work(GError **error)
{
    const struct source *source = chosen_source(error);
    if (!source)
        return false;
    g_autoptr(Transport) transport = transport_open(error);
    if (!transport)
        return false;
    g_autoptr(PGconn) db = db_connect(error);
    return db && source->run(db, transport, error);
}

bool relay_run(GError **error)
{
    return supervise(work, error);
}
