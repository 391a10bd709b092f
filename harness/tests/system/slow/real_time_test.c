/* Services that the clock cannot move. These wait for real. */
#include "../sandbox.h"

SANDBOX_SUITE(real_time);

#define AFTER(program)                                                                             \
    TABLES, "services:\n",                                                                         \
        SERVICE("s",                                                                               \
                "puppet 'sql INSERT INTO b VALUES (1)' 'exit 0'; " program "; puppet " INSERT),    \
        "checks: {mail: {delivery: {expected: TABLE b, effects: SELECT v FROM a}}}\n"

Test(real_time, what_a_static_service_still_owes_is_not_called_lost)
{
    REPLAY(INCONCLUSIVE, "clean", AFTER("static-sleeper"));
    expect_output("could not be waited out");
}

Test(real_time, work_that_comes_in_time_passes)
{
    REPLAY(PASS, "clean", AFTER("env -i /bin/sleep 1"), "recover_within: 5s\n");
}

Test(real_time, a_loss_is_reported_once_recover_within_has_really_passed)
{
    REPLAY(FAILED, "clean", AFTER("env -i /bin/sleep 3600"), "recover_within: 1s\n");
    expect_output("1 was lost");
}
