/* Verdicts, and results on their way through JSON. */
#include "model/result_json.h"

#include <criterion/criterion.h>

/* Every member that a trial can have, none at its default. */
static const char full_trial[] =
    "{\"schedule\":\"kill@a:after-ack:x:1\","
    "\"findings\":[{\"check\":\"mail\",\"kind\":\"phantom\",\"message\":\"m\",\"subject\":\"\","
    "\"witnesses\":[\"w\"]}],\"reasons\":[\"r\"],\"notes\":[\"n\"],"
    "\"counts\":[{\"check\":\"mail\",\"expected\":1,\"attempts\":2,\"effects\":3,"
    "\"duplicate_attempts\":4,\"duplicate_effects\":5,\"lost\":6,\"phantom\":7}],"
    "\"readings\":[{\"check\":\"c\",\"value\":\"3\"}],\"logs\":[{\"name\":\"a\",\"text\":\"t\"}],"
    "\"faults_struck\":1,\"cost_an_answer\":true,\"oldest_pending_us\":21600000000,"
    "\"seconds\":0.25,\"baseline\":{\"k\":[1]},"
    "\"events\":[{\"kind\":\"step\",\"at_us\":9,\"actor\":\"a\",\"replica\":2,\"step\":\"ack\","
    "\"label\":\"x\",\"n\":3,\"detail\":\"d\",\"peer\":\"redis\",\"outcome\":\"withheld\","
    "\"faults_before\":\"kill,cut\",\"faults_after\":\"term\",\"witness\":\"o1\",\"again\":true},"
    "{\"kind\":\"jump\",\"actor\":\"clock\",\"jump_us\":5}]}";

static struct trial_result *read_trial(const char *text, GError **error)
{
    g_autoptr(json_t) json = json_loads(text, 0, NULL);
    return trial_result_from_json(json, error);
}

static void expect_json(const struct trial_result *trial, const char *expected)
{
    g_autoptr(json_t) json = trial_result_to_json(trial);
    char *text = json_dumps(json, JSON_COMPACT);
    cr_expect_str_eq(text, expected, "got %s", text);
    free(text);
}

Test(result, json_keeps_every_member)
{
    g_autoptr(TrialResult) trial = read_trial(full_trial, NULL);
    const struct history_event *step = trial->history->events->pdata[0];
    cr_expect_eq(step->faults[SIDE_AFTER], FAULT_BIT(FAULT_TERM));
    cr_expect(step->step == STEP_ACK && step->outcome == OUTCOME_WITHHELD && step->again);
    cr_expect_str_eq(((struct history_event *)trial->history->events->pdata[1])->label, "");
    cr_expect_eq(((struct counts *)trial->counts->pdata[0])->lost, 6);
    cr_expect_eq(trial->oldest_pending_us, 6 * HOUR_US);
    expect_json(trial, full_trial);
}

Test(result, json_leaves_defaults_out)
{
    g_autoptr(TrialResult) trial = trial_result_new("");
    expect_json(trial, "{\"schedule\":\"\"}");
}

/* Otherwise the runner would schedule a window that no lane can find. */
Test(result, a_label_that_is_not_utf8_survives_json)
{
    g_autoptr(TrialResult) trial = trial_result_new("");
    history_add(trial->history, EVENT_STEP, 0, "a", "caf\xe9", "");
    g_autoptr(json_t) json = trial_result_pack(trial);
    g_autoptr(TrialResult) copy = trial_result_unpack(json, NULL);
    cr_assert_str_eq(((struct history_event *)copy->history->events->pdata[0])->label, "caf\xe9");
}

Test(result, json_of_the_wrong_shape_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"[]", "expected an object"},
        {"{\"notes\":[1]}", "notes: expected a string"},
        {"{\"logs\":{}}", "logs: expected an array"},
        {"{\"events\":[{\"n\":-1}]}", "events: n: expected a count"},
        {"{\"findings\":[{\"kind\":\"gone\"}]}", "findings: kind: unknown value \"gone\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(read_trial(cases[i][0], &error));
        cr_expect(strstr(error->message, cases[i][1]), "%s", error->message);
    }
}

Test(result, a_finding_outweighs_a_reason)
{
    g_autoptr(TrialResult) trial = trial_result_new("");
    cr_expect_eq(trial_result_verdict(trial), VERDICT_PASS);
    lines_add(trial->reasons, "no %s", "window");
    lines_add(trial->reasons, "no window");
    cr_expect_eq(trial->reasons->len, 1);
    cr_expect_eq(trial_result_verdict(trial), VERDICT_INCONCLUSIVE);
    g_ptr_array_add(trial->findings, finding_new("c", VIOLATION_LOST, NULL, g_strdup("m")));
    cr_expect_eq(trial_result_verdict(trial), VERDICT_FAIL);
}

Test(result, a_run_takes_its_worst_verdict)
{
    g_autoptr(RunResult) run = run_result_new();
    struct scenario_result *first = scenario_result_new("a", "a.yaml");
    first->verdict = VERDICT_INCONCLUSIVE;
    g_ptr_array_add(run->scenarios, first);
    g_ptr_array_add(run->scenarios, scenario_result_new("b", "b.yaml"));
    cr_expect_eq(run_result_verdict(run), VERDICT_INCONCLUSIVE);
}

Test(result, a_copied_finding_outlives_its_original)
{
    struct finding *original = finding_new("mail", VIOLATION_LOST, "o1", g_strdup("o1 is lost"));
    g_ptr_array_add(original->witnesses, g_strdup("row"));
    struct finding *copy = finding_copy(original);
    finding_free(original);
    cr_expect_str_eq(copy->subject, "o1");
    cr_expect_str_eq(copy->witnesses->pdata[0], "row");
    finding_free(copy);
}
