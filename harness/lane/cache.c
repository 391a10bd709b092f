#include "lane/cache.h"

#include "lane/folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

char *cache_path(const char *kind, const char *const *files, const char *more)
{
    g_autoptr(GString) key = g_string_new("");
    for (; *files; files++) {
        struct stat status = {0};
        stat(*files, &status);
        g_string_append_printf(key, "%s %jd %jd ", *files, (intmax_t)status.st_size,
                               (intmax_t)status.st_ctime);
    }
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, g_string_append(key, more)->str, -1);
    return g_strdup_printf("%s/crashwindow/%s-%.16s", g_get_user_cache_dir(), kind, digest);
}

void cache_fill(const char *path, bool (*make)(const char *draft, void *context), void *context)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, "draft", NULL);
    int lock = g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        folder_remove(draft); /* A lane that was killed may have begun one. */
        if (!make(draft, context) || rename(draft, path) != 0)
            folder_remove(draft);
    }
    close(lock);
}
