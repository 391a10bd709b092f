/* The files of a report folder. */
#include "reports/reports.h"

#include "reports/formats.h"

#include <errno.h>

static const struct {
    const char *file;
    char *(*render)(const struct run_result *run);
} formats[] = {
    {"report.json", json_report},
    {"junit.xml", junit_report},
    {"summary.md", markdown_report},
    {"report.html", html_report},
};

bool reports_write(const struct run_result *run, const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return FAIL(error, "cannot create the report folder %s: %s", folder, g_strerror(errno));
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
