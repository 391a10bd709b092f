#include "cli/home.h"

#include <errno.h>
#include <stdlib.h>

char *home_path(const char *relative, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *home = g_canonicalize_filename("../..", program);
    g_autofree char *path = g_build_filename(home, relative, NULL);
    char *real = realpath(path, NULL);
    if (!real)
        (void)FAIL(error,
                   "%s: %s. This command needs the files that come with crashwindow: install it "
                   "with `cmake --install`, and link to the program rather than copy it",
                   path, g_strerror(errno));
    return real;
}

char *home_shared(const char *relative, GError **error)
{
    g_autofree char *path = g_build_filename("share", relative, NULL);
    return home_path(path, error);
}
