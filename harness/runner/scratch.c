/* Makes a run's private folders. */
#include "runner/scratch.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* The path of a Unix socket below it may have 107 bytes at most. */
enum { MAX_PARENT_BYTES = 48, FOLDER_MODE = 0711 };

/* Takes `path`. The mode is set afterwards, since the umask would cut it down. */
static char *open_up(char *path, bool made, GError **error)
{
    if (made && chmod(path, FOLDER_MODE) == 0)
        return path;
    g_set_error(error, CRASHWINDOW_ERROR, ERROR_SETUP,
                "cannot make the private folder %s: %s; TMPDIR chooses where it goes", path,
                g_strerror(errno));
    g_free(path);
    return NULL;
}

char *scratch_new(GError **error)
{
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    char *path = g_build_filename(strlen(parent) <= MAX_PARENT_BYTES ? parent : "/tmp",
                                  "crashwindow-XXXXXX", NULL);
    return open_up(path, g_mkdtemp(path) != NULL, error);
}

char *scratch_new_lane(const char *scratch, unsigned lane, GError **error)
{
    char *path = g_strdup_printf("%s/%u", scratch, lane);
    return open_up(path, mkdir(path, FOLDER_MODE) == 0, error);
}
