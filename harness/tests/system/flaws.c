#include "flaws.h"

#include "sandbox.h"

/* Generated ids differ from run to run. */
static char *without_ids(const char *text)
{
    g_autoptr(GRegex) uuid = g_regex_new("[0-9a-f-]{36}", 0, 0, NULL);
    return g_regex_replace_literal(uuid, text, -1, 0, "\n", 0, NULL);
}

/* One flaw can show in several ways. */
static const json_t *violation_of(const char *kind)
{
    size_t index;
    const json_t *violations = reported("violations"), *violation;
    json_array_foreach (violations, index, violation)
        if (g_str_equal(json_string_value(json_object_get(violation, "kind")), kind))
            return violation;
    cr_assert_fail("no violation is %s:\n%s", kind, output());
    return NULL;
}

void expect_caught(const char *flaw, const char *kind, unsigned replays)
{
    crashwindow(PASS, "run --jobs 1 --faults kill \"$SCENARIOS\"/flaws/%s", flaw);
    expect_output("caught as expected\nKILLED\nreplay: crashwindow replay");
    const json_t *violation = violation_of(kind);
    cr_expect(json_is_true(json_object_get(violation, "reproduced")));

    g_autofree char *command = g_strdup(json_string_value(json_object_get(violation, "replay")));
    g_autofree char *message =
        without_ids(json_string_value(json_object_get(violation, "message")));
    for (unsigned i = 0; i < replays; i++) {
        cr_assert_eq(shell("%s", command), FAILED, "%s\n%s", command, output());
        expect_output(message);
    }
}
