/* What people write. It is either read or refused with a message, and never both. */
#include "fuzz.h"

#include "model/schedule.h"
#include "scenario/scenario.h"

#include <glib/gstdio.h>

enum stand_in { MESSAGES, ENV_FILE, SCHEMA, FOLDER, STAND_IN_COUNT };
static char *stand_ins[STAND_IN_COUNT];

static void check_refusal(const void *result, const GError *error)
{
    g_assert_true(!result != !error);
    g_assert_true(result || *error->message);
}

void fuzz_schedule(struct cursor text)
{
    g_autofree char *written = g_strndup(text.size ? text.at : "", text.size);
    fault_set set, set_again;
    if (fault_set_parse(written, &set, NULL)) {
        g_autofree char *names = fault_set_text(set);
        g_assert_true(fault_set_parse(names, &set_again, NULL) && set == set_again);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Schedule) schedule = schedule_parse(written, &error);
    check_refusal(schedule, error);
    if (!schedule)
        return;
    g_autofree char *printed = schedule_text(schedule);
    g_autoptr(Schedule) again = schedule_parse(printed, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(schedule->faults->len, ==, again->faults->len);
    EACH (const struct fault, fault, schedule->faults) {
        const struct fault *copy = again->faults->pdata[fault_index];
        const struct window *a = &fault->window, *b = &copy->window;
        g_assert_true(fault->kind == copy->kind && fault->variant == copy->variant);
        g_assert_true(a->replica == b->replica && a->side == b->side && a->step == b->step &&
                      a->n == b->n);
        g_assert_cmpstr(a->service, ==, b->service);
        g_assert_cmpstr(a->label, ==, b->label);
    }
}

/* The linker sends the loader's paths here. So every file that a scenario names exists, and none
 * is outside our folder. */
char *__wrap_g_canonicalize_filename(const char *path, const char *relative_to);
char *__wrap_g_canonicalize_filename(const char *path, const char *)
{
    return g_strdup(
        stand_ins[g_str_has_suffix(path, ".jsonl")                                    ? MESSAGES
                  : g_str_has_suffix(path, "env")                                     ? ENV_FILE
                  : g_str_has_suffix(path, ".sql") || g_str_has_suffix(path, ".yaml") ? SCHEMA
                                                                                      : FOLDER]);
}

__attribute__((destructor)) static void remove_stand_ins(void)
{
    for (int i = 0; i < STAND_IN_COUNT && stand_ins[i]; i++)
        g_remove(stand_ins[i]);
}

static void make_stand_ins(void)
{
    stand_ins[FOLDER] = g_dir_make_tmp("crashwindow-fuzz-XXXXXX", NULL);
    g_assert_nonnull(stand_ins[FOLDER]);
    stand_ins[MESSAGES] = g_build_filename(stand_ins[FOLDER], "messages.jsonl", NULL);
    stand_ins[ENV_FILE] = g_build_filename(stand_ins[FOLDER], "env", NULL);
    stand_ins[SCHEMA] = g_build_filename(stand_ins[FOLDER], "schema.sql", NULL);
    g_assert_true(g_file_set_contents(stand_ins[SCHEMA], "", 0, NULL));
}

static char *take_text(struct cursor *texts)
{
    char *text = g_strndup(texts->size ? texts->at : "", texts->size);
    cursor_take(texts, MIN(strlen(text) + 1, texts->size), NULL);
    return text;
}

void fuzz_scenario(struct cursor texts)
{
    if (!stand_ins[FOLDER])
        make_stand_ins();
    g_autofree char *raw = take_text(&texts);
    g_autofree char *yaml = g_utf8_make_valid(raw, -1); /* As its file has to be. */
    for (int i = MESSAGES; i <= ENV_FILE; i++) {
        g_autofree char *text = take_text(&texts);
        g_remove(stand_ins[i]); /* Some file systems write a file out when it is overwritten. */
        g_assert_true(g_file_set_contents_full(stand_ins[i], text, -1, 0, 0600, NULL));
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = scenario_parse(yaml, "s.yaml", &error);
    check_refusal(scenario, error);
    if (scenario)
        g_assert_cmpuint(scenario->services->len, >, 0);
    else if (!g_str_has_prefix(error->message, "s.yaml:") &&
             !g_str_has_prefix(error->message, stand_ins[FOLDER]))
        g_error("this names no file: %s", error->message);
}
