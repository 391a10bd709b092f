#include "base/stop.h"

#include "base/error.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

static atomic_bool requested;
static int bell = NO_SOCKET; /* Stays readable once rung, so no wait can miss the signal. */

static void on_signal(G_GNUC_UNUSED int number)
{
    requested = true;
    eventfd_write(bell, 1);
}

bool stop_on_signals(GError **error)
{
    bell = eventfd(0, EFD_CLOEXEC);
    if (bell < 0)
        return fail(error, ERROR_UNAVAILABLE, "eventfd: %s", g_strerror(errno));
    const struct sigaction stop = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGINT, &stop, NULL);
    signal(SIGPIPE, SIG_IGN);
    return true;
}

bool stop_requested(void)
{
    return requested;
}

bool stop_or_input(int socket, int timeout_ms)
{
    struct pollfd watched[] = {{.fd = socket, .events = POLLIN}, {.fd = bell, .events = POLLIN}};
    return poll(watched, G_N_ELEMENTS(watched), timeout_ms) > 0 && watched[0].revents != 0;
}
