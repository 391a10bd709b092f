/* Finds an installed PostgreSQL: one on PATH, or one of Debian's, which are not on it. */
#include "lane/postgres.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define DEBIAN_FOLDER "/usr/lib/postgresql"

unsigned postgres_version_in(const char *programs)
{
    g_autofree char *initdb = g_build_filename(programs, "initdb", NULL);
    return process_version(initdb, "(PostgreSQL) ");
}

static int newest_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

/* Their folders, in order of preference. */
static GPtrArray *list_installed(void)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    glob_t debian = {0};
    if (glob(DEBIAN_FOLDER "/*/bin/initdb", 0, NULL, &debian) == 0)
        for (size_t i = 0; i < debian.gl_pathc; i++)
            g_ptr_array_add(folders, g_path_get_dirname(debian.gl_pathv[i]));
    globfree(&debian);
    g_ptr_array_sort(folders, newest_first);
    g_auto(GStrv) path = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    int on_path = 0;
    for (char **folder = path; *folder; folder++) {
        g_autofree char *initdb = g_build_filename(*folder, "initdb", NULL);
        g_autofree char *real = realpath(initdb, NULL);
        if (real && g_file_test(real, G_FILE_TEST_IS_EXECUTABLE))
            g_ptr_array_insert(folders, on_path++, g_path_get_dirname(real));
    }
    return folders;
}

char *postgres_find_programs(unsigned version, GError **error)
{
    g_autoptr(GPtrArray) folders = list_installed();
    g_autoptr(GString) others = g_string_new("");
    EACH (char, folder, folders) {
        unsigned found = version ? postgres_version_in(folder) : 0;
        if (found == version)
            return g_strdup(folder);
        if (!strstr(others->str, folder))
            g_string_append_printf(others, "%s%u in %s", others->len ? ", " : "", found, folder);
    }
    if (version)
        (void)FAIL(
            error,
            "PostgreSQL %u is not installed; found %s. Put its initdb on PATH, or on Debian, "
            "with apt.postgresql.org: apt install postgresql-%u",
            version, others->len ? others->str : "none", version);
    else
        (void)FAIL(error, "PostgreSQL's server programs are not installed: no initdb on PATH or "
                          "in " DEBIAN_FOLDER ". On Debian: apt install postgresql");
    return NULL;
}
