/* `crashwindow learn`: picks the action, and finds the lesson that it is about. */
#include "cli/command.h"
#include "cli/learn/desk.h"
#include "cli/learn/sitting.h"
#include "model/words.h"

static char *given_run, *given_jobs;

static const GOptionEntry options[] = {
    {"run", 0, 0, G_OPTION_ARG_FILENAME, &given_run,
     "For check and replay: your own program, instead of the lesson's file", "COMMAND"},
    {"jobs", 0, 0, G_OPTION_ARG_STRING, &given_jobs, JOBS_HELP, "N"},
    G_OPTION_ENTRY_NULL,
};

/* The name, its operands, how few and how many they are, whether it is about this folder's lesson,
 * and its help. Both the table and the help text are made of these rows. */
#define ACTIONS(ROW)                                                                               \
    ROW(list, learn_list, "", 0, 0, false, "list the lessons; the default")                        \
    ROW(start, learn_start, " LESSON [DIR]", 1, 2, false, "set one up; it never replaces a file")  \
    ROW(story, learn_story, "", 0, 0, true, "tell again what this folder's lesson is about")       \
    ROW(predict, learn_predict, " [N]", 0, 1, true, "ask question N")                              \
    ROW(watch, learn_watch, " N LETTER", 2, 2, true, "give your prediction, and see the crash")    \
    ROW(answer, learn_watch, " N LETTER", 2, 2, true, "the same, for a question without a crash")  \
    ROW(task, learn_task, "", 0, 0, true, "say what to fix")                                       \
    ROW(check, learn_check, "", 0, 0, true, "grade your fix")                                      \
    ROW(replay, learn_replay, " TEST SCHEDULE", 2, 2, true, "show one trial of your fix in full")  \
    ROW(hint, learn_hint, " [N]", 0, 1, true, "give hint N")                                       \
    ROW(solution, learn_solution, "", 0, 0, true, "show the reference's file, and its reasons")    \
    ROW(contract, learn_contract, "", 0, 0, true, "say what a program in any language must do")
#define AS_NAME(name, ...) #name,
#define AS_ROW(name, run, operands, least, most, at_desk, help)                                    \
    {run, operands, least, most, at_desk},
#define AS_HELP(name, run, operands, least, most, at_desk, help) "  " #name operands ": " help "\n"

static const char *const action_names[] = {ACTIONS(AS_NAME)};

static const struct action_row {
    action *run;
    const char *operands;
    unsigned min_operands, max_operands;
    bool at_desk;
} actions[] = {ACTIONS(AS_ROW)};

static const struct action_row *action_for(char **words, GError **error)
{
    int index = words_choose(action_names, G_N_ELEMENTS(actions), words[0], "action", error);
    if (index < 0)
        return NULL;
    const struct action_row *row = &actions[index];
    guint count = g_strv_length(words + 1);
    if (count < row->min_operands || count > row->max_operands)
        (void)FAIL(error, "usage: crashwindow learn %s%s", words[0], row->operands);
    else if (given_run && row->run != learn_check && row->run != learn_replay)
        (void)FAIL(error, "--run goes with check and replay only");
    else if (given_run && !*g_strstrip(given_run))
        (void)FAIL(error, "--run: expected the command that starts your program");
    return *error ? NULL : row;
}

static enum verdict learn(char **operands, GError **error)
{
    g_autoptr(GPtrArray) lessons = lessons_load(error);
    if (!lessons)
        return VERDICT_INCONCLUSIVE;
    if (operands && lessons_find(lessons, operands[0], NULL)) {
        (void)FAIL(error, "to begin it: crashwindow learn start %s", operands[0]);
        return VERDICT_INCONCLUSIVE;
    }
    char **words = operands ? operands : (char *[]){"list", NULL};
    const struct action_row *row = action_for(words, error);
    struct sitting sitting = {.lessons = lessons, .operands = words + 1, .run = given_run};
    if (!row || !jobs_option(given_jobs, &sitting.jobs, error) ||
        (row->at_desk && !(sitting.lesson = desk_lesson(lessons, ".", error))))
        return VERDICT_INCONCLUSIVE;
    return row->run(&sitting, error);
}

static GPtrArray *suggest(const GPtrArray *operands)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; operands->len == 0 && i < G_N_ELEMENTS(action_names); i++)
        g_ptr_array_add(words, g_strdup(action_names[i]));
    bool starting = operands->len == 1 && g_str_equal(operands->pdata[0], "start");
    g_autoptr(GPtrArray) lessons = starting ? lessons_load(NULL) : NULL;
    if (lessons)
        EACH (const struct lesson, lesson, lessons)
            g_ptr_array_add(words, g_strdup(lesson->name));
    return words;
}

const struct command learn_command = {
    .name = "learn",
    .operands = "[ACTION...]",
    .max_operands = G_MAXUINT,
    .summary = "Exercises: predict a crash, watch it, and fix it",
    .details = "Actions:\n" ACTIONS(AS_HELP) "\nExample: crashwindow learn start 1\n",
    .options = options,
    .suggest = suggest,
    .run = learn,
};
