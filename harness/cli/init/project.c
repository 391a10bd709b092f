/* Looks at a project's files. */
#include "cli/init/project.h"

#include "scenario/text_file.h"

#include <glob.h>
#include <string.h>

enum { FILE_MAX_MIB = 16 };
#define MANIFESTS "{package.json,pyproject.toml,requirements.txt,go.mod,pom.xml}"

static int by_version(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *project_files(const char *project, const char *pattern)
{
    g_autoptr(GString) full = g_string_new("");
    for (const char *c = project; *c; c++)
        g_string_append_printf(full, strchr("*?[]{},\\", *c) ? "\\%c" : "%c", *c);
    g_string_append_printf(full, "/%s", pattern);

    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    glob_t found = {0};
    glob(full->str, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i] + strlen(project) + 1;
        if (g_utf8_validate(path, -1, NULL) && !g_regex_match_simple("[[:cntrl:]]", path, 0, 0) &&
            g_file_test(found.gl_pathv[i], G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, g_strdup(path));
    }
    globfree(&found);
    g_ptr_array_sort(files, by_version);
    return files;
}

char *project_text(const char *project, const char *path)
{
    g_autofree char *full = g_build_filename(project, path, NULL);
    char *text = text_file_read(full, FILE_MAX_MIB, NULL);
    return text ? text : g_strdup("");
}

static char *first_match(const char *project, const char *pattern, const char *expression)
{
    g_autoptr(GPtrArray) files = project_files(project, pattern);
    EACH (char, file, files) {
        g_autofree char *text = expression ? project_text(project, file) : NULL;
        if (!text || g_regex_match_simple(expression, text, G_REGEX_CASELESS, 0))
            return g_strdup(file);
    }
    return NULL;
}

char *project_shows(const char *project, struct sign sign)
{
    if (sign.dependency) {
        g_autofree char *whole = g_strdup_printf("(?<![\\w-])(%s)(?![\\w-])", sign.dependency);
        g_autofree char *manifest = first_match(project, MANIFESTS, whole);
        if (!manifest)
            return NULL;
    }
    return sign.files ? first_match(project, sign.files, sign.contains) : g_strdup("");
}
