#include "trial/files.h"

#include "lane/folder.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* What no program reads back as its state. */
#define NO_STATE "^\\.|\\.(log|out|pid|pyc|tmp)$|^(node_modules|__pycache__|logs?|crashwindow-out)$"

enum { LEVELS = 2, ENTRIES_MAX = 2000 };

char *files_folder(const struct lane *lane)
{
    return g_build_filename(lane->folder, "files", NULL);
}

bool files_reset(const struct lane *lane, GError **error)
{
    g_autofree char *folder = files_folder(lane);
    folder_remove(folder);
    return mkdir(folder, 0700) == 0 || FAIL(error, "cannot make %s: %s", folder, g_strerror(errno));
}

/* The path below `folder` of a file that was written since then, or NULL. */
static char *find_written(const char *folder, int64_t since_us, int levels)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    const char *name;
    for (int i = 0; entries && i < ENTRIES_MAX && (name = g_dir_read_name(entries)); i++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat file;
        if (g_regex_match_simple(NO_STATE, name, G_REGEX_RAW, 0) || lstat(path, &file) != 0)
            continue;
        int64_t written_us = file.st_mtim.tv_sec * SECOND_US + file.st_mtim.tv_nsec / 1000;
        if (S_ISREG(file.st_mode) && written_us >= since_us)
            return g_strdup(name);
        g_autofree char *inner =
            S_ISDIR(file.st_mode) && levels > 1 ? find_written(path, since_us, levels - 1) : NULL;
        if (inner)
            return g_build_filename(name, inner, NULL);
    }
    return NULL;
}

void files_note_kept(struct trial *trial)
{
    int64_t since_us = g_get_real_time() - (int64_t)(trial->result->seconds * SECOND_US);
    EACH (const struct service_spec, service, trial->scenario->services) {
        g_autofree char *path = find_written(service->cwd, since_us, LEVELS);
        g_autofree char *shown = path ? text_excerpt(path, strlen(path), 120) : NULL;
        if (shown)
            lines_add(trial->result->notes,
                      "%s changed during the clean run, and is not reset between trials; if a "
                      "service keeps state there, move it to $" FILES_VARIABLE,
                      shown);
    }
}
