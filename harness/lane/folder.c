#include "lane/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static bool copy_bytes(int from, int to, off_t size)
{
    for (off_t done = 0; done < size;)
        if (sendfile(to, from, &done, (size_t)(size - done)) <= 0)
            return false;
    return true;
}

static bool copy_file(const char *source, const char *target, const struct stat *status)
{
    int from = open(source, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    int to = open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool copied = from >= 0 && to >= 0 && copy_bytes(from, to, status->st_size) &&
                  fchown(to, status->st_uid, (gid_t)-1) == 0 &&
                  futimens(to, (struct timespec[]){status->st_atim, status->st_mtim}) == 0;
    int cause = errno;
    if (from >= 0)
        close(from);
    if (to >= 0)
        close(to);
    errno = cause;
    return copied;
}

static bool mirror_entries(const char *source, const char *target, GError **error)
{
    g_autoptr(GDir) wanted = g_dir_open(source, 0, error);
    g_autoptr(GDir) present = wanted ? g_dir_open(target, 0, error) : NULL;
    if (!present)
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *name; (name = g_dir_read_name(wanted));) {
        g_autofree char *from = g_build_filename(source, name, NULL);
        g_autofree char *to = g_build_filename(target, name, NULL);
        g_hash_table_add(names, g_strdup(name));
        if (!folder_mirror(from, to, error))
            return false;
    }
    for (const char *name; (name = g_dir_read_name(present));) {
        g_autofree char *extra = g_build_filename(target, name, NULL);
        if (!g_hash_table_contains(names, name))
            folder_remove(extra);
    }
    return true;
}

bool folder_mirror(const char *source, const char *target, GError **error)
{
    struct stat wanted, present = {0};
    if (lstat(source, &wanted) != 0)
        return FAIL(error, "cannot read %s: %s", source, g_strerror(errno));
    bool exists = lstat(target, &present) == 0;
    if (S_ISDIR(wanted.st_mode) && S_ISDIR(present.st_mode))
        return mirror_entries(source, target, error);
    if (S_ISREG(present.st_mode) && present.st_size == wanted.st_size &&
        present.st_mtim.tv_sec == wanted.st_mtim.tv_sec &&
        present.st_mtim.tv_nsec == wanted.st_mtim.tv_nsec)
        return true;
    if (exists)
        folder_remove(target);
    if (S_ISDIR(wanted.st_mode)
            ? mkdir(target, 0700) != 0 || lchown(target, wanted.st_uid, (gid_t)-1) != 0
            : !copy_file(source, target, &wanted))
        return FAIL(error, "cannot copy %s to %s: %s", source, target, g_strerror(errno));
    return !S_ISDIR(wanted.st_mode) || mirror_entries(source, target, error);
}
