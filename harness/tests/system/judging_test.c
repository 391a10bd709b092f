/* When the checks are heard, and what they are shown. */
#include "sandbox.h"

SANDBOX_SUITE(judging);

#define SETTLES "pending: SELECT WHERE false\n"
#define POSTED "SELECT body #>> '{}' FROM crashwindow.calls"
#define DELIVERY(expected, effects, more)                                                          \
    "{d: {delivery: {expected: \"" expected "\", effects: \"" effects "\"" more "}}}"
#define PRUNES_LATER PUPPET(INSERT "'sleep 3' 'sleep 10' 'sql DELETE FROM a'")

Test(judging, pruning_the_row_that_expected_it_does_not_cure_a_loss)
{
    REPLAY(FAILED, "clean", BASE, SETTLES, PRUNES_LATER,
           "checks: " DELIVERY("SELECT v FROM a", POSTED, "") "\n");
    expect_output("1 was lost");
}

Test(judging, rows_that_offend_only_for_a_while_are_inconclusive)
{
    REPLAY(INCONCLUSIVE, "clean", BASE, SETTLES, PRUNES_LATER, "checks: {n: {none: TABLE a}}\n");
    expect_output("failed when nothing was owed any more, and held later");
}

Test(judging, a_message_that_never_arrived_is_no_effect)
{
    RUN(FAILED, "--faults error", BASE, "redis: {}\n", PUPPET("'redis LPUSH jobs j'"),
        "checks: " DELIVERY("VALUES ('j')", "SELECT body #>> '{}' FROM crashwindow.messages",
                            "") "\n");
    expect_output("j was lost");
}

Test(judging, at_most_once_with_no_effect_at_all_proves_nothing)
{
    REPLAY(INCONCLUSIVE, "clean", BASE, PUPPET(INSERT),
           "checks: " DELIVERY("SELECT v FROM a", POSTED, ", promise: at-most-once") "\n");
    expect_output("`effects` returned no rows");
}

Test(judging, a_second_row_after_a_fault_is_a_violation)
{
    REPLAY(FAILED, "kill@s:after-commit:a:1", BASE, PUPPET(INSERT),
           "checks: {one: {sql: SELECT v FROM a, is: 1}}\n");
    expect_output("expected one row, found 2");
}

Test(judging, a_check_in_the_workload_waits_for_a_poller_and_no_longer)
{
    REPLAY(PASS, "clean", TABLES, "recover_within: 1h\n", PUPPET("'sleep 5' " INSERT),
           "workload:\n  - check: {rows: {sql: SELECT count(*) FROM a, is: 1}}\n"
           "  - sql: INSERT INTO b SELECT extract(epoch FROM now() - pg_postmaster_start_time())\n"
           "checks: {soon: {none: SELECT FROM b WHERE v > 600}}\n");
}

Test(judging, what_happens_during_a_checks_command_is_in_the_ledger)
{
    REPLAY(PASS, "clean", BASE, PUPPET("'sleep 5' 'post hi'"),
           "workload: [check: {r: {run: sleep 10}}]\n",
           "checks: " DELIVERY("VALUES ('hi')", POSTED, "") "\n");
}

Test(judging, a_heartbeat_does_not_hide_writes_to_other_keys)
{
    RUN(PASS, "--faults kill", BASE, "redis: {}\n",
        PUPPET("'redis SET job:1 x' forever 'redis SET heartbeat x' 'sleep 1'"));
    expect_steps("write", "write set");
}

Test(judging, the_last_replica_is_not_left_dead)
{
    REPLAY(PASS, "kill.dead@s:before-commit:a:1,kill.dead@s:before-commit:a:2", BASE,
           PUPPET(INSERT), "    replicas: 2\n",
           "checks: {some: {sql: SELECT count(*) > 0 FROM a, is: true}}\n");
}

Test(judging, redis_may_hang_up_on_idle_clients)
{
    REPLAY(PASS, "clean", BASE, "redis: {settings: {timeout: 5}}\n", PUPPET(INSERT), ROWS_IN_A(1));
}
