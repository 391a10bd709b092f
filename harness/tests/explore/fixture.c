#include "fixture.h"

#include "model/words.h"

struct scenario scenario;

static struct service_spec services[] = {
    {.name = "api", .replicas = 1},
    {.name = "relay", .replicas = 1},
    {.name = "pair", .replicas = 2},
};

void fixture_open(void)
{
    scenario.services = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        g_ptr_array_add(scenario.services, &services[i]);
}

void fixture_close(void)
{
    g_ptr_array_unref(scenario.services);
}

static void add_step(struct history *history, char **words, fault_set faults)
{
    struct history_event *step = history_add(history, EVENT_STEP, 0, words[0], words[2], "");
    step->step = words_index(step_kind_names, STEP_KIND_COUNT, words[1]);
    step->faults[SIDE_BEFORE] = step->faults[SIDE_AFTER] = faults;
    const char *peers[STEP_KIND_COUNT] = {[STEP_REPLY] = "client", [STEP_CALL] = step->label};
    step->peer = g_strdup(peers[step->step] ? peers[step->step] : "postgres");
    EACH (const struct history_event, event, history->events)
        step->n += event->kind == EVENT_STEP && event->step == step->step &&
                   g_str_equal(event->actor, step->actor) && g_str_equal(event->label, step->label);
}

void history_write(struct history *history, const char *events, fault_set faults)
{
    g_auto(GStrv) lines = g_strsplit(events, "; ", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 0);
        if (g_str_equal(*line, "fault"))
            history_add(history, EVENT_FAULT, 0, "api", "kill", "");
        else
            add_step(history, words, faults);
    }
}

struct trial_result *failed_trial(const char *schedule, enum violation_kind kind)
{
    struct trial_result *trial = trial_result_new(schedule);
    for (const char *at = schedule; *at; at++)
        trial->faults_struck += *at == '@';
    g_ptr_array_add(trial->findings, finding_new("mail", kind, NULL, g_strdup("it broke")));
    return trial;
}

void expect_lines(const GPtrArray *found, const char *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (const char, line, found)
        g_string_append_printf(text, "%s\n", line);
    cr_expect_str_eq(text->str, lines);
}
