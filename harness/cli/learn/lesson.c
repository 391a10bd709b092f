/* Reads the lessons. */
#include "cli/learn/lesson.h"

#include "cli/home.h"
#include "model/words.h"
#include "scenario/text_file.h"

#include <string.h>

static const struct node *need(const struct node *mapping, const char *key, GError **error)
{
    const struct node *value = node_get(mapping, key);
    if (!value && !*error)
        node_set_error(mapping, error, "the key \"%s\" is missing", key);
    return value ? value : mapping; /* The load goes on, and is then thrown away. */
}

static const char *optional(const struct node *mapping, const char *key)
{
    const struct node *value = node_get(mapping, key);
    return value ? value->text : NULL;
}

static struct question *read_question(const struct node *node, GError **error)
{
    struct question question = {
        .ask = need(node, "ask", error)->text,
        .why = need(node, "why", error)->text,
        .choices = need(node, "choices", error),
        .answer = *need(node, "answer", error)->text - 'a',
        .scenario = optional(node, "scenario"),
        .program = optional(node, "program"),
        .finds = optional(node, "finds"),
    };
    if (question.scenario)
        question.schedule = need(node, "schedule", error)->text;
    if (!*error && question.answer >= question.choices->items->len)
        node_set_error(node, error, "the answer is not the letter of a choice");
    return g_memdup2(&question, sizeof question);
}

static struct test *read_test(const struct node *node, GError **error)
{
    struct test test = {
        .name = need(node, "name", error)->text,
        .scenario = need(node, "scenario", error)->text,
        .faults = optional(node, "faults"),
    };
    return g_memdup2(&test, sizeof test);
}

static void read_lesson(struct lesson *lesson, GError **error)
{
    const struct node *root = lesson->root;
    lesson->title = need(root, "title", error)->text;
    lesson->story = need(root, "story", error)->text;
    lesson->task = need(root, "task", error)->text;
    lesson->reasoning = need(root, "reasoning", error)->text;
    lesson->contract = need(root, "contract", error)->text;
    lesson->service = need(root, "service", error)->text;
    lesson->starter = need(root, "starter", error)->text;
    lesson->starter_finds = need(root, "starter_finds", error)->text;
    lesson->solution = need(root, "solution", error)->text;
    lesson->hints = need(root, "hints", error);
    lesson->file = basename(lesson->solution);
    if (g_str_has_suffix(lesson->file, ".c"))
        lesson->defines = need(root, "defines", error)->text;
    EACH (const struct node, node, need(root, "questions", error)->items)
        g_ptr_array_add(lesson->questions, read_question(node, error));
    EACH (const struct node, node, need(root, "tests", error)->items)
        g_ptr_array_add(lesson->tests, read_test(node, error));
    if (!*error && !(lesson->questions->len && lesson->tests->len && lesson->hints->items->len))
        node_set_error(root, error, "a lesson needs a question, a test and a hint");
}

static void lesson_free(void *pointer)
{
    struct lesson *lesson = pointer;
    g_ptr_array_unref(lesson->questions);
    g_ptr_array_unref(lesson->tests);
    g_clear_pointer(&lesson->root, node_unref);
    g_free(lesson->path);
    g_free(lesson->name);
    g_free(lesson);
}

static bool add_lesson(GPtrArray *lessons, const char *folder, const char *file, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^([0-9]+)-(.+)\\.lesson$", file, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return true;
    struct lesson *lesson = g_new0(struct lesson, 1);
    g_ptr_array_add(lessons, lesson);
    lesson->number = (unsigned)g_ascii_strtoull(parts[1], NULL, 10);
    lesson->name = g_strdup(parts[2]);
    lesson->path = g_build_filename(folder, file, NULL);
    lesson->questions = g_ptr_array_new_with_free_func(g_free);
    lesson->tests = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = text_file_read(lesson->path, 1, error);
    if (!text || !(lesson->root = node_parse(text, SYNTAX_YAML, lesson->path, 1, error)))
        return false;
    GError *mistake = NULL;
    read_lesson(lesson, &mistake);
    if (mistake)
        g_propagate_error(error, mistake);
    return !mistake;
}

static int compare_numbers(const void *left, const void *right)
{
    return (int)(*(struct lesson *const *)left)->number -
           (int)(*(struct lesson *const *)right)->number;
}

GPtrArray *lessons_load(GError **error)
{
    g_autofree char *folder = home_shared("scenarios/lessons", error);
    g_autoptr(GDir) listing = folder ? g_dir_open(folder, 0, error) : NULL;
    if (!listing)
        return NULL;
    g_autoptr(GPtrArray) lessons = g_ptr_array_new_with_free_func(lesson_free);
    for (const char *file; (file = g_dir_read_name(listing));)
        if (!add_lesson(lessons, folder, file, error))
            return NULL;
    g_ptr_array_sort(lessons, compare_numbers);
    return g_steal_pointer(&lessons);
}

const struct lesson *lessons_find(const GPtrArray *lessons, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (struct lesson, lesson, lessons) {
        if (g_ascii_string_to_unsigned(word, 10, lesson->number, lesson->number, NULL, NULL))
            return lesson;
        g_ptr_array_add(names, lesson->name);
    }
    if (g_ascii_isdigit(*word)) {
        (void)FAIL(error, "there is no lesson %s; they go from 1 to %u", word, lessons->len);
        return NULL;
    }
    int index = words_choose((const char *const *)names->pdata, names->len, word, "lesson", error);
    return index < 0 ? NULL : lessons->pdata[index];
}
