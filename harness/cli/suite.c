/* Finds and loads scenario files. */
#include "cli/suite.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static bool add_file(GPtrArray *suite, const char *file, GError **error)
{
    struct scenario *scenario = scenario_load(file, error);
    if (scenario)
        g_ptr_array_add(suite, scenario);
    return scenario != NULL;
}

static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static bool visit(GPtrArray *suite, FTS *walk, FTSENT *entry, GError **error)
{
    const char *name = entry->fts_name;
    switch (entry->fts_info) {
    case FTS_D:
        if (entry->fts_level > FTS_ROOTLEVEL && (*name == '.' || g_str_equal(name, "node_modules")))
            fts_set(walk, entry, FTS_SKIP);
        return true;
    case FTS_DP:
    case FTS_DC:
        return true;
    case FTS_DNR: /* Passing over it could turn a failing suite into a pass. */
    case FTS_ERR:
        return FAIL(error, "cannot read %s: %s", entry->fts_path, g_strerror(entry->fts_errno));
    default:
        if (g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml"))
            return add_file(suite, entry->fts_path, error);
        return true;
    }
}

static bool add_folder(GPtrArray *suite, char *folder, GError **error)
{
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, compare_names);
    if (!walk)
        return FAIL(error, "cannot read %s: %s", folder, g_strerror(errno));
    guint before = suite->len;
    bool loaded = true;
    for (FTSENT *entry; loaded && (entry = fts_read(walk));)
        loaded = visit(suite, walk, entry, error);
    fts_close(walk);
    if (loaded && suite->len == before)
        return FAIL(error, "no scenario in %s: it has no *.yaml or *.yml file", folder);
    return loaded;
}

GPtrArray *suite_load(char **paths, GError **error)
{
    g_autoptr(GPtrArray) suite = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
    for (char **path = paths; *path; path++) {
        bool folder = g_file_test(*path, G_FILE_TEST_IS_DIR);
        if (!(folder ? add_folder(suite, *path, error) : add_file(suite, *path, error)))
            return NULL;
    }
    return g_steal_pointer(&suite);
}
