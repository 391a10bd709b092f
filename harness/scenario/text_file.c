/* Reads a file that the user wrote, saying on which line it stops being text; writes a new one. */
#include "scenario/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_size(const char *path, size_t max_mib, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(error, "%s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s: not a regular file", path);
    if ((size_t)status.st_size > max_mib << 20)
        return FAIL(error, "%s: larger than the limit of %zu MiB", path, max_mib);
    return true;
}

char *text_file_read(const char *path, size_t max_mib, GError **error)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!check_size(path, max_mib, error) || !g_file_get_contents(path, &text, &size, error))
        return NULL;

    const char *end;
    if (!g_utf8_validate_len(text, size, &end)) {
        int line = 1;
        for (const char *c = text; c < end; c++)
            line += *c == '\n';
        (void)FAIL(error, "%s:%d: this is not UTF-8 text; save the file as UTF-8", path, line);
        return NULL;
    }
    static const char mark[] = "\xef\xbb\xbf";
    return g_strdup(g_str_has_prefix(text, mark) ? text + strlen(mark) : text);
}

bool text_file_create(const char *path, const char *text, GError **error)
{
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        return FAIL(error, "%s exists already; move it away to get a new one", path);
    if (!file)
        return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written)
        return true;
    (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    unlink(path);
    return false;
}
