/* Practice: a teacher saves a plan and the student is notified, whichever process dies when.
 * Start reading at api/save.c, relay/dispatch.c and consumer/inbox.c. */
#include "admin/admin.h"
#include "api/api.h"
#include "base/error.h"
#include "base/point.h"
#include "base/settings.h"
#include "base/stop.h"
#include "consumer/consumer.h"
#include "relay/relay.h"

static const struct {
    const char *name;
    bool (*run)(GError **error);
} services[] = {{"api", api_run}, {"relay", relay_run}, {"consumer", consumer_run}};

static bool run(int argc, char **argv, GError **error)
{
    if (argc >= 2 && g_str_equal(argv[1], "admin"))
        return admin_run(argc - 2, argv + 2, error);
    for (size_t i = 0; argc == 2 && i < G_N_ELEMENTS(services); i++)
        if (g_str_equal(argv[1], services[i].name))
            return stop_on_signals(error) && services[i].run(error);
    return fail(error, ERROR_USAGE, "usage: practice api|relay|consumer|admin");
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    point_init();
    if (settings_load(&error) && run(argc, argv, &error))
        return 0;
    report("%s", error->message);
    return error->code == ERROR_USAGE ? 2 : 1;
}
