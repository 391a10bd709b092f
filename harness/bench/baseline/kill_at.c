/* Preloaded into a service, this kills it at the libfiu point that KILL_AT names. libfiu's own
 * fiu_exit_on would run exit handlers, which a crash does not. */
#define FIU_ENABLE 1
#include <fiu-control.h>
#include <fiu.h>
#include <signal.h>
#include <stdlib.h>

static int die(const char *, int *, void **, unsigned *)
{
    return raise(SIGKILL);
}

__attribute__((constructor)) static void arm(void)
{
    const char *point = getenv("KILL_AT");
    if (!point || fiu_init(0) != 0 || fiu_enable_external(point, 1, NULL, 0, die) != 0)
        abort();
}
