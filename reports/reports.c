/* The files of a report folder. */
#include "reports/reports.h"

#include "reports/formats.h"

#include <errno.h>
#include <string.h>

static const struct {
    const char *file;
    char *(*render)(const struct run_result *run);
    const char *mark; /* Is in the first bytes of any that was written here. */
} formats[] = {
    {"report.json", json_report, ",\n  \"verdict\": \""},
    {"junit.xml", junit_report, "<testsuites name=\"crashwindow\""},
    {"summary.md", markdown_report, "# crashwindow: "},
    {"report.html", html_report, "<title>crashwindow"},
};

static bool may_replace(const char *path, const char *mark, GError **error)
{
    enum { FIRST_BYTES = 512 };
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    size_t size = file ? MIN(g_mapped_file_get_length(file), FIRST_BYTES) : 0;
    if (file ? size == 0 || memmem(g_mapped_file_get_contents(file), size, mark, strlen(mark))
             : !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    return FAIL(error, "%s is not a report of crashwindow's; move it, or choose another --out",
                path);
}

bool reports_write(const struct run_result *run, const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return FAIL(error, "cannot create the report folder %s: %s", folder, g_strerror(errno));
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *path = g_build_filename(folder, formats[i].file, NULL);
        if (!may_replace(path, formats[i].mark, error))
            return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *path = g_build_filename(folder, formats[i].file, NULL);
        g_autofree char *text = formats[i].render(run);
        /* GLib writes a temporary file beside it and renames that. */
        g_autoptr(GError) cause = NULL;
        if (!g_file_set_contents(path, text, -1, &cause))
            return FAIL(error, "cannot write %s: %s", path, cause->message);
    }
    return true;
}
