#include "cli/learn/desk.h"

#include "cli/home.h"
#include "scenario/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define NOTE ".lesson"
#define BUILD ".build"

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static bool make_folder(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           FAIL(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
}

const struct lesson *desk_lesson(const GPtrArray *lessons, const char *folder, GError **error)
{
    g_autofree char *note = g_build_filename(folder, NOTE, NULL);
    if (!exists(note)) {
        (void)FAIL(error, "no lesson is set up in this folder; `cd` into the one that "
                          "`crashwindow learn start NUMBER` makes");
        return NULL;
    }
    g_autofree char *name = text_file_read(note, 1, error);
    const struct lesson *lesson = name ? lessons_find(lessons, g_strstrip(name), error) : NULL;
    if (name && !lesson)
        g_prefix_error(error, "%s: ", note);
    return lesson;
}

char *desk_default(const GPtrArray *lessons, const struct lesson *lesson)
{
    const struct lesson *here = desk_lesson(lessons, ".", NULL);
    if (here == lesson)
        return g_strdup(".");
    return g_strdup_printf("%slesson-%u-%s", here ? "../" : "", lesson->number, lesson->name);
}

static bool claim_folder(const GPtrArray *lessons, const struct lesson *lesson, const char *folder,
                         GError **error)
{
    g_autofree char *note = g_build_filename(folder, NOTE, NULL);
    g_autofree char *name = g_strconcat(lesson->name, "\n", NULL);
    if (!exists(note))
        return make_folder(folder, error) && text_file_create(note, name, error);
    const struct lesson *owner = desk_lesson(lessons, folder, error);
    return owner && (owner == lesson || FAIL(error, "%s holds lesson %u; choose another folder",
                                             folder, owner->number));
}

bool desk_set_up(const GPtrArray *lessons, const struct lesson *lesson, const char *folder,
                 bool *kept, GError **error)
{
    g_autofree char *starter = home_shared(lesson->starter, error);
    g_autofree char *text = starter ? text_file_read(starter, 1, error) : NULL;
    if (!text || !claim_folder(lessons, lesson, folder, error))
        return false;
    g_autofree char *file = g_build_filename(folder, lesson->file, NULL);
    *kept = exists(file);
    return *kept || text_file_create(file, text, error);
}

/* As in the reference's own build, NAME.sql becomes the string NAME_sql. */
static bool wrap_sql(const char *file, const char *source, GError **error)
{
    g_autofree char *sql = text_file_read(file, 1, error);
    if (!sql)
        return false;
    g_autofree char *symbol = g_strdelimit(g_strdup(file), ".", '_');
    g_autofree char *escaped = g_strescape(sql, NULL);
    g_autofree char *text = g_strdup_printf("const char %s[] = \"%s\";\n", symbol, escaped);
    return g_file_set_contents(source, text, -1, error);
}

/* A program's own symbols win over its libraries', so the reference calls the learner's. It would
 * as readily call its own if the learner's were missing, and pass: the first step forbids that. */
static const char build_script[] =
    "cc -std=gnu17 -D_GNU_SOURCE -g -Wall -Wfatal-errors -Wno-trigraphs "
    "-Werror=implicit-function-declaration"
    " -Werror=return-type -Werror=incompatible-pointer-types -Werror=int-conversion"
    " ${NO_COLOR:+-fdiagnostics-color=never} " LESSON_COMPILE_FLAGS " -I \"$1\""
    " -r ${4:+-Wl,--require-defined=$4} \"$3\" -o " BUILD "/work.o &&"
    " cc " BUILD "/work.o \"$2\" " LESSON_LINK_FLAGS " -o " BUILD "/practice";

static bool compile(const struct lesson *lesson, const char *source, GError **error)
{
    g_autofree char *compiler = g_find_program_in_path("cc");
    if (!compiler)
        return FAIL(error, "the lessons need a C compiler, `cc`. On Debian: apt install gcc");
    g_autofree char *headers = home_shared("src", error);
    g_autofree char *library = headers ? home_path("lib/libpractice.so", error) : NULL;
    const char *argv[] = {"/bin/sh", "-c",   build_script,    "sh", headers,
                          library,   source, lesson->defines, NULL};
    int status;
    fflush(stdout);
    if (!library || !g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL,
                                  NULL, &status, error))
        return false;
    if (status == 0)
        return true;
    return FAIL(error,
                "%s does not build%s%s. The error above says why. To begin again, delete "
                "%s and run `crashwindow learn start %u`",
                lesson->file, lesson->defines ? " into the function " : "",
                lesson->defines ? lesson->defines : "", lesson->file, lesson->number);
}

char *desk_build(const struct lesson *lesson, GError **error)
{
    const char *source = lesson->defines ? lesson->file : BUILD "/sql.c";
    if (!exists(lesson->file)) {
        (void)FAIL(error, "%s is missing; `crashwindow learn start %u` writes it again",
                   lesson->file, lesson->number);
        return NULL;
    }
    if (!make_folder(BUILD, error) || !(lesson->defines || wrap_sql(lesson->file, source, error)) ||
        !compile(lesson, source, error))
        return NULL;
    return g_strconcat(BUILD "/practice ", lesson->service, NULL);
}
