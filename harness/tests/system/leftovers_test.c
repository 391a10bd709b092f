/* Nothing that a warm start or reset skips may change a trial. */
#include "sandbox.h"

SANDBOX_SUITE(leftovers);

Test(leftovers, every_start_runs_a_static_wrapper)
{
    RUN(FAILED, "--faults kill", BASE, "services:\n",
        SERVICE("s", "static-sleeper \"puppet " INSERT "'exit 0'\" puppet"), ROWS_IN_A(1));
    cr_expect_str_eq(reported_text("violations.0.schedule"), "kill@s:after-commit:a:1");
}

Test(leftovers, redis_settings_are_as_setup_left_them_in_every_trial)
{
    write_file("check.sh", "redis-cli -u $REDIS_URL CONFIG GET maxclients | grep -qx 77 &&\n"
                           "redis-cli -u $REDIS_URL CONFIG SET maxclients 88\n");
    RUN(PASS, "--faults kill", BASE,
        "redis: {setup: redis-cli -u $REDIS_URL CONFIG SET maxclients 77}\n", PUPPET(INSERT),
        "checks: {kept: {run: sh check.sh}}\n");
    crashwindow(PASS, "replay s.yaml clean");
}
