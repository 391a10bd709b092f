/* The actions that tell: the list, the story, the task, and help on request. */
#include "cli/command.h"
#include "cli/home.h"
#include "cli/learn/desk.h"
#include "cli/learn/sitting.h"
#include "scenario/text_file.h"

#include <stdio.h>
#include <stdlib.h>

void suggest_step(const char *purpose, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *step = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printf("  crashwindow learn %-16s # %s\n", step, purpose);
}

/* Run from a build folder, the program would be out of reach after the first `cd`. */
static void suggest_path(void)
{
    g_autofree char *found = g_find_program_in_path("crashwindow");
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    g_autofree char *own = home_path("bin/crashwindow", NULL);
    if (!own || g_strcmp0(real, own) == 0)
        return;
    g_autofree char *folder = g_path_get_dirname(own);
    g_autofree char *word = shell_word(folder);
    printf("  export PATH=%s:\"$PATH\"\n", word);
}

enum verdict learn_list(const struct sitting *sitting, GError **)
{
    puts("In each lesson you predict what a crash will do, watch it happen, and fix one\n"
         "short file. Your fix is then crashed for real, at every step that it takes.\n");
    EACH (const struct lesson, lesson, sitting->lessons)
        printf("  %u  %-16s %-14s %s\n", lesson->number, lesson->name, lesson->file, lesson->title);
    puts("\nNext:");
    suggest_path();
    if (desk_lesson(sitting->lessons, ".", NULL))
        suggest_step("go on with this folder's lesson", "story");
    else
        suggest_step("set the first one up, in a new folder", "start 1");
    return VERDICT_PASS;
}

static void tell_story(const struct lesson *lesson, const char *folder)
{
    printf("Lesson %u. %s\n\n%s\nNext:\n", lesson->number, lesson->title, lesson->story);
    suggest_path();
    g_autofree char *word = shell_word(folder);
    if (!g_str_equal(folder, "."))
        printf("  cd %s%s\n", *folder == '-' ? "./" : "", word);
    suggest_step("what will a crash do?", "predict 1");
}

enum verdict learn_start(const struct sitting *sitting, GError **error)
{
    const struct lesson *lesson = lessons_find(sitting->lessons, sitting->operands[0], error);
    if (!lesson)
        return VERDICT_INCONCLUSIVE;
    g_autofree char *usual = desk_default(sitting->lessons, lesson);
    const char *folder = sitting->operands[1] ? sitting->operands[1] : usual;
    bool kept;
    if (!desk_set_up(sitting->lessons, lesson, folder, &kept, error))
        return VERDICT_INCONCLUSIVE;
    printf(kept ? "Kept your %s/%s as it is. For a fresh one, delete it and start again.\n\n"
                : "Wrote %s/%s, the file that you will fix.\n\n",
           folder, lesson->file);
    tell_story(lesson, folder);
    return VERDICT_PASS;
}

enum verdict learn_story(const struct sitting *sitting, GError **)
{
    tell_story(sitting->lesson, ".");
    return VERDICT_PASS;
}

static bool show_shared(const char *relative, GError **error)
{
    g_autofree char *path = home_shared(relative, error);
    g_autofree char *text = path ? text_file_read(path, 1, error) : NULL;
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++)
        printf("%s%s\n", **line ? "    " : "", *line);
    putchar('\n');
    return true;
}

enum verdict learn_task(const struct sitting *sitting, GError **error)
{
    const struct lesson *lesson = sitting->lesson;
    printf("Your task is to fix %s, in this folder, with any editor. It starts like\n"
           "this, and fails the check with the finding `%s`:\n\n",
           lesson->file, lesson->starter_finds);
    if (!show_shared(lesson->starter, error))
        return VERDICT_INCONCLUSIVE;
    printf("%s\nNext:\n", lesson->task);
    suggest_step("build your file, crash it, and see what is left", "check");
    suggest_step("if you are stuck", "hint 1");
    suggest_step("to solve it in another language", "contract");
    return VERDICT_PASS;
}

enum verdict learn_hint(const struct sitting *sitting, GError **error)
{
    const GPtrArray *hints = sitting->lesson->hints->items;
    unsigned number = 1;
    if (!count_option("hint", sitting->operands[0], hints->len, &number, error))
        return VERDICT_INCONCLUSIVE;
    const struct node *hint = hints->pdata[number - 1];
    printf("Hint %u of %u\n\n%s\nNext:\n", number, hints->len, hint->text);
    suggest_step("try again", "check");
    if (number < hints->len)
        suggest_step("a stronger hint", "hint %u", number + 1);
    else
        suggest_step("an answer, with its reasons", "solution");
    return VERDICT_PASS;
}

enum verdict learn_solution(const struct sitting *sitting, GError **error)
{
    const struct lesson *lesson = sitting->lesson;
    g_autofree char *path = home_shared(lesson->solution, error);
    if (!path)
        return VERDICT_INCONCLUSIVE;
    printf("The reference service solves it in %s:\n\n", path);
    if (!show_shared(lesson->solution, error))
        return VERDICT_INCONCLUSIVE;
    printf("%s\nYour %s is as you left it.\n", lesson->reasoning, lesson->file);
    return VERDICT_PASS;
}

enum verdict learn_contract(const struct sitting *sitting, GError **error)
{
    const struct lesson *lesson = sitting->lesson;
    g_autofree char *relative = g_strdup_printf("scenarios/lessons/%s.txt", lesson->service);
    g_autofree char *path = home_shared(relative, error);
    g_autofree char *general = path ? text_file_read(path, 1, error) : NULL;
    g_autofree char *schema = general ? home_shared("src/admin/schema_1.sql", error) : NULL;
    if (!schema)
        return VERDICT_INCONCLUSIVE;
    printf("Instead of fixing %s, you may write the whole %s, in any language. It\n"
           "is started in this folder, and restarted when it dies. After a fault it has ten\n"
           "minutes to catch up; the clock jumps ahead whenever it sleeps. The other services\n"
           "and the tests stay the same. The tables exist already; they are defined in\n"
           "%s\n\n%s\nIn this lesson:\n%s\nNext:\n",
           lesson->file, lesson->service, schema, general, lesson->contract);
    suggest_step("or whatever starts it", "check --run 'python3 %s.py'", lesson->service);
    return VERDICT_PASS;
}
