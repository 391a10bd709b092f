#include "runner/scratch.h"

#include "lane/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME "crashwindow.XXXXXX"
#define NAMES "crashwindow.??????"

/* The path of a Unix socket below it may have 107 bytes at most. */
enum { MAX_PARENT_BYTES = 48 };

/* The sticky bit tells it from a folder of the user's that has such a name. */
enum { MARK = S_ISVTX, FOLDER_MODE = 0711 };

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_if_deserted(const char *path)
{
    int fd = open_folder(path);
    struct stat status;
    if (fd < 0)
        return;
    if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
        (status.st_mode & (MARK | S_IRGRP | S_IROTH)) == MARK && flock(fd, LOCK_EX | LOCK_NB) == 0)
        folder_remove(path);
    close(fd);
}

static void sweep(const char *parent)
{
    g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_pattern_match_simple(NAMES, name))
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        remove_if_deserted(path);
    }
}

static bool blame(const char *path, GError **error)
{
    return FAIL(error, "cannot make the private folder %s: %s; TMPDIR chooses where it goes", path,
                g_strerror(errno));
}

bool scratch_make(struct scratch *scratch, GError **error)
{
    g_autofree char *wanted = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    const char *parent = strlen(wanted) <= MAX_PARENT_BYTES ? wanted : "/tmp";
    sweep(parent);
    for (;;) {
        g_autofree char *path = g_build_filename(parent, NAME, NULL);
        if (!g_mkdtemp_full(path, MARK | S_IRWXU))
            return blame(path, error);
        int lock = open_folder(path);
        /* The mode is set afterwards, since the umask would cut it down. */
        if (lock >= 0 && flock(lock, LOCK_SH) == 0 && chmod(path, MARK | FOLDER_MODE) == 0) {
            *scratch = (struct scratch){g_steal_pointer(&path), lock};
            return true;
        }
        bool swept = errno == ENOENT; /* By another run, before it was locked. */
        if (!swept)
            blame(path, error);
        if (lock >= 0)
            close(lock);
        if (!swept)
            return false;
    }
}

void scratch_leave(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    close(scratch->lock);
    remove_if_deserted(scratch->path);
    g_clear_pointer(&scratch->path, g_free);
}

char *scratch_new_lane(const struct scratch *scratch, unsigned lane, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%u", scratch->path, lane);
    if (mkdir(path, FOLDER_MODE) == 0 && chmod(path, FOLDER_MODE) == 0)
        return g_steal_pointer(&path);
    blame(path, error);
    return NULL;
}
