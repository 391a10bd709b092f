/* A printed schedule must paste back as the same schedule. */
#include "model/schedule.h"

#include <criterion/criterion.h>

Test(schedule, every_part_is_read)
{
    const char *text = "kill.dead@my-relay.2:after-publish:a%2Cb/c:3,cut@api:before-reply::1";
    g_autoptr(Schedule) schedule = schedule_parse(text, NULL);
    cr_assert_eq(schedule->faults->len, 2);
    const struct fault *first = schedule->faults->pdata[0], *second = schedule->faults->pdata[1];
    cr_expect(first->kind == FAULT_KILL && first->variant == VARIANT_DEAD);
    cr_expect_str_eq(first->window.service, "my-relay");
    cr_expect(first->window.replica == 2 && first->window.n == 3);
    cr_expect(first->window.side == SIDE_AFTER && first->window.step == STEP_PUBLISH);
    cr_expect_str_eq(first->window.label, "a,b/c");
    cr_expect(second->kind == FAULT_CUT && second->variant == VARIANT_NONE);
    cr_expect_str_eq(second->window.label, "");
    g_autofree char *printed = schedule_text(schedule);
    cr_expect_str_eq(printed, text);
}

Test(schedule, the_empty_one_is_the_clean_run)
{
    g_autoptr(Schedule) schedule = schedule_parse("", NULL);
    cr_assert_eq(schedule->faults->len, 0);
}

Test(schedule, a_label_of_every_byte_survives_and_needs_no_quotes)
{
    char label[256] = {0};
    for (int byte = 1; byte < 256; byte++)
        label[byte - 1] = (char)byte;
    g_autoptr(Schedule) schedule = schedule_new();
    schedule_append(schedule, &(struct fault){.window = {.service = "a", .label = label, .n = 1}});
    g_autofree char *text = schedule_text(schedule);
    cr_expect(g_regex_match_simple("^[A-Za-z0-9_./+%:@-]+$", text, 0, 0));
    g_autoptr(Schedule) parsed = schedule_parse(text, NULL);
    cr_assert_str_eq(((struct fault *)parsed->faults->pdata[0])->window.label, label);
}

Test(schedule, a_mistake_names_its_cause)
{
    static const char *const cases[][2] = {
        {"kill", "expected fault@window"},
        {"kill@a:after-ack:x:1,", "expected fault@window"},
        {"kil@a:after-ack:x:1", "unknown fault \"kil\"; did you mean \"kill\"?"},
        {"cut.dead@a:after-ack:x:1", "unknown cut variant \"dead\"; expected abandon or away"},
        {"term.@a:after-ack:x:1", "unknown term variant \"\"; expected abandon"},
        {"kill@a:after-ack:1", "expected a window"},
        {"kill@:after-ack:x:1", "the service's name is missing"},
        {"kill@a.0:after-ack:x:1", "the replica is \"0\""},
        {"kill@a:ack:x:1", "not a side and a step"},
        {"kill@a:during-ack:x:1", "expected before or after"},
        {"kill@a:after-comit:x:1", "did you mean \"commit\"?"},
        {"kill@a:after-ack:%0:1", "bad escape"},
        {"kill@a:after-ack:%00:1", "bad escape"},
        {"kill@a:after-ack:x:99999999999", "the occurrence is \"99999999999\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(schedule_parse(cases[i][0], &error), "%s", cases[i][0]);
        cr_expect(strstr(error->message, cases[i][1]), "%s", error->message);
    }
}

Test(schedule, a_set_of_faults_is_read_and_printed)
{
    fault_set set = 0;
    cr_assert(fault_set_parse("cut, kill", &set, NULL));
    cr_expect_eq(set, FAULT_BIT(FAULT_KILL) | FAULT_BIT(FAULT_CUT));
    g_autofree char *text = fault_set_text(set);
    cr_expect_str_eq(text, "kill,cut");
    cr_expect_not(fault_set_parse("", &set, NULL));
    cr_expect_not(fault_set_parse("kill,", &set, NULL));
}
