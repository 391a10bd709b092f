/* The questions: the learner picks an answer, and a real trial shows the true one. */
#include "cli/command.h"
#include "cli/home.h"
#include "cli/learn/sitting.h"
#include "cli/learn/telling.h"
#include "cli/replay.h"
#include "reports/reports.h"

#include <string.h>

static const struct question *question_at(const struct sitting *sitting, unsigned *number,
                                          GError **error)
{
    const GPtrArray *questions = sitting->lesson->questions;
    *number = 1;
    if (!count_option("question", sitting->operands[0], questions->len, number, error))
        return NULL;
    return questions->pdata[*number - 1];
}

static const char *choice_text(const struct question *question, unsigned choice)
{
    return ((const struct node *)question->choices->items->pdata[choice])->text;
}

enum verdict learn_predict(const struct sitting *sitting, GError **error)
{
    unsigned number;
    const struct question *question = question_at(sitting, &number, error);
    if (!question)
        return VERDICT_INCONCLUSIVE;
    printf("Question %u of %u\n\n%s\nNext, pick one%s:\n", number, sitting->lesson->questions->len,
           question->ask, question->scenario ? ", and watch it happen" : "");
    for (unsigned choice = 0; choice < question->choices->items->len; choice++)
        suggest_step(choice_text(question, choice), "%s %u %c",
                     question->scenario ? "watch" : "answer", number, 'a' + choice);
    return VERDICT_PASS;
}

static bool went_as_told(const struct question *question, const struct trial_result *trial)
{
    if (!question->finds)
        return trial_result_verdict(trial) == VERDICT_PASS;
    EACH (const struct finding, finding, trial->findings)
        if (g_str_equal(violation_kind_names[finding->kind], question->finds))
            return true;
    return false;
}

/* The explanation is only given if the trial bears it out. */
static bool play(const struct question *question, GError **error)
{
    g_autofree char *file = home_shared(question->scenario, error);
    if (!file)
        return false;
    if (question->program)
        g_setenv("PRACTICE", question->program, true);
    else
        g_unsetenv("PRACTICE");
    puts("This is a real run, on private servers:\n");
    fflush(stdout);
    struct solo solo;
    g_autoptr(TrialResult) trial =
        solo_load(&solo, file, error) ? replay_trial(&solo, question->schedule, error) : NULL;
    solo_close(&solo, error);
    if (!trial || *error)
        return false;
    g_auto(Page) page = page_new(terminal_new(stdout).colour);
    tell_trial(&page, trial);
    puts(page.text->str);
    return went_as_told(question, trial) ||
           FAIL(error, "this run did not go as the lesson tells it; `crashwindow doctor` may say "
                       "what this machine lacks");
}

enum verdict learn_watch(const struct sitting *sitting, GError **error)
{
    unsigned number;
    const struct question *question = question_at(sitting, &number, error);
    if (!question)
        return VERDICT_INCONCLUSIVE;
    const char *letter = sitting->operands[1];
    unsigned choice = g_ascii_tolower(*letter) - 'a', count = question->choices->items->len;
    if (strlen(letter) != 1 || choice >= count) {
        (void)FAIL(error, "expected a letter from a to %c, not \"%s\"", 'a' + count - 1, letter);
        return VERDICT_INCONCLUSIVE;
    }
    printf("You said: %s\n\n", choice_text(question, choice));
    if (question->scenario && !play(question, error))
        return VERDICT_INCONCLUSIVE;
    if (choice == question->answer)
        puts("You were right.");
    else
        printf("Not so. The answer is %c: %s\n", 'a' + question->answer,
               choice_text(question, question->answer));
    printf("\n%s\nNext:\n", question->why);
    if (number < sitting->lesson->questions->len)
        suggest_step("the next question", "predict %u", number + 1);
    else
        suggest_step("now fix it", "task");
    return VERDICT_PASS;
}
