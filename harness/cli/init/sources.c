#include "cli/init/sources.h"

#include "cli/init/project.h"

#include <string.h>
#include <sys/stat.h>

enum { ENTRIES_MAX = 20000, SOURCES_MAX = 2000, SOURCE_MAX_BYTES = 256 * 1024 };

#define SOURCE "\\.([cm]?[jt]s|py|go|java|sql|prisma|properties)$"
#define FOREIGN                                                                                    \
    "^\\.|^(node_modules|vendor|venv|env|site-packages|target|dist|build|(__)?tests?(__)?)$|"      \
    "^test_|[._](test|spec|min)\\.|[[:cntrl:]]"

static void source_free(void *source)
{
    g_free(((struct source *)source)->path);
    g_free(((struct source *)source)->text);
    g_free(source);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void list_folder(const char *project, const char *folder, GPtrArray *paths)
{
    g_autofree char *full = g_build_filename(project, folder, NULL);
    g_autoptr(GDir) entries = g_dir_open(full, 0, NULL);
    g_autoptr(GRegex) foreign = g_regex_new(FOREIGN, 0, 0, NULL);
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (const char *name;
         entries && paths->len + found->len < ENTRIES_MAX && (name = g_dir_read_name(entries));)
        if (g_utf8_validate(name, -1, NULL) && !g_regex_match(foreign, name, 0, NULL))
            g_ptr_array_add(found, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(found, by_name);
    g_ptr_array_extend_and_steal(paths, found);
}

GPtrArray *sources_read(const char *project)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func(source_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) wanted = g_regex_new(SOURCE, 0, 0, NULL);
    list_folder(project, "", paths);
    EACH (char, path, paths) {
        g_autofree char *full = g_build_filename(project, path, NULL);
        struct stat status;
        if (sources->len == SOURCES_MAX || lstat(full, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode)) {
            list_folder(project, path, paths);
        } else if (S_ISREG(status.st_mode) && status.st_size <= SOURCE_MAX_BYTES &&
                   g_regex_match(wanted, path, 0, NULL)) {
            struct source source = {g_strdup(path), project_text(project, path)};
            g_ptr_array_add(sources, g_memdup2(&source, sizeof source));
        }
    }
    return sources;
}

static void hit_free(void *hit)
{
    g_free(((struct hit *)hit)->text);
    g_free(hit);
}

static char *first_group(const GMatchInfo *match)
{
    for (int group = 1, start, end; group < g_match_info_get_match_count(match); group++)
        if (g_match_info_fetch_pos(match, group, &start, &end) && start >= 0)
            return g_match_info_fetch(match, group);
    return g_match_info_fetch(match, 0);
}

GPtrArray *sources_search(const GPtrArray *sources, const char *paths, const char *expression)
{
    GPtrArray *hits = g_ptr_array_new_with_free_func(hit_free);
    g_autoptr(GRegex) wanted = g_regex_new(paths, 0, 0, NULL);
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    EACH (struct source, source, sources) {
        if (!g_regex_match(wanted, source->path, 0, NULL))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, source->text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL))
            g_ptr_array_add(
                hits, g_memdup2(&(struct hit){source, first_group(match)}, sizeof(struct hit)));
    }
    return hits;
}
