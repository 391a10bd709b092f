/* The scenarios that ship with the project, under kills. slow/ tries all faults. */
#include "flaws.h"
#include "sandbox.h"

SANDBOX_SUITE(reference);

Test(reference, survives_a_kill_at_every_window)
{
    crashwindow(PASS, "run --jobs 1 --faults kill \"$SCENARIOS\"/practice/one-plan.yaml");
    expect_output("after-commit:\nafter-publish:plans\nbefore-commit:outbox\none-plan 1");
    cr_expect_eq(reported_number("counts.notified.lost"), 0);
    cr_expect_gt(reported_number("counts.notified.duplicate_attempts"), 0);
    cr_expect_eq(reported_number("counts.notified.duplicate_effects"), 0);
    cr_expect_eq(json_array_size(reported("unreached")), 0);
}

FLAW_TESTS(reference, 2)

/* The tests' own Python has psycopg2. slow/ runs the build. */
static void copy_python_outbox(void)
{
    copy_example("python-outbox");
    cr_assert_eq(shell("sed -i '/^build:/d; s,[.]venv/bin/python,python3,' *.yaml"), 0);
}

Test(reference, the_python_outbox_waits_out_its_lease_and_sends_again)
{
    copy_python_outbox();
    crashwindow(PASS, "replay outbox.yaml kill@relay:after-call:mailer:1");
    expect_output("relay call mailer\nKILLED\ns passes\nrelay call mailer\nmail 1 2 1 1 0 0 0");
}

Test(reference, its_broken_twin_loses_the_mail)
{
    copy_python_outbox();
    crashwindow(FAILED, "replay broken.yaml kill@relay:after-commit:outbox:2");
    expect_output("o1 was lost");
}
