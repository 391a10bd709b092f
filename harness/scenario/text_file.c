/* Reads a file that the user wrote, and says on which line it stops being text. */
#include "scenario/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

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
