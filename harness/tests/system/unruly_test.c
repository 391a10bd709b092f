/* Whatever a service, a server or a check does, the run ends, names the cause, and does not pass.
 */
#include "sandbox.h"

#include <unistd.h>

SANDBOX_SUITE(unruly);

#define BESIDE_A_GOOD_ONE(command) BASE, PUPPET(INSERT), SERVICE("bad", command), ROWS_IN_A(1)
#define READ "'sql SELECT 1' "

Test(unruly, a_service_that_hangs_leaves_its_request_stuck)
{
    REPLAY(FAILED, "clean", BASE, API("'sleep 999999'"),
           "workload: [request: {to: s, path: /, json: {}}]\n");
    expect_output("progress");
}

Test(unruly, a_service_that_crashes_in_a_loop_is_named)
{
    REPLAY(INCONCLUSIVE, "clean",
           BESIDE_A_GOOD_ONE("puppet " READ "'sleep 1' 'say boom' 'exit 3'"));
    expect_output("bad crashes in a loop\nboom");
}

Test(unruly, a_service_that_recovers_from_its_crashes_passes)
{
    REPLAY(PASS, "clean",
           BESIDE_A_GOOD_ONE("echo >>starts; [ $(wc -l <starts) -gt 9 ] && exec puppet " READ
                             "; puppet " READ "'sleep 1' 'exit 3'"));
}

Test(unruly, a_flooded_log_ends_the_run)
{
    REPLAY(MISTAKE, "clean", BESIDE_A_GOOD_ONE("yes flood"));
    expect_output("bad floods its log\n| flood");
}

Test(unruly, a_flooded_log_ends_a_migration_and_a_build)
{
    REPLAY(MISTAKE, "clean", "postgres: {migrate: yes}\nsinks: {mailer: {}}\n", PUPPET(INSERT));
    expect_output("`migrate`\nfloods its log");
    REPLAY(MISTAKE, "clean", BASE, "build: yes\n", PUPPET(INSERT));
    expect_output("`build`\nfloods its log");
}

Test(unruly, garbage_is_named_with_its_sender)
{
    REPLAY(INCONCLUSIVE, "clean",
           BESIDE_A_GOOD_ONE("bash -c 'echo garbage garbage >/dev/tcp/127.0.0.1/$PGPORT'; puppet"));
    expect_output("bad sent postgres something that is not its protocol");
}

Test(unruly, a_server_that_dies_ends_the_run)
{
    REPLAY(MISTAKE, "clean", BASE, "redis: {}\n", PUPPET(INSERT),
           "workload: [run: redis-cli -u $REDIS_URL SHUTDOWN NOSAVE]\n");
    expect_output("redis exited");
}

Test(unruly, a_backend_that_crashes_ends_the_run)
{
    REPLAY(MISTAKE, "clean", BASE, PUPPET(INSERT),
           "workload:\n  - run: psql -c \"COPY b TO PROGRAM 'kill -KILL \\$PPID'\" || true\n");
    expect_output("postgres exited\nterminated by signal 9");
}

Test(unruly, a_full_disk_is_blamed_and_not_the_service)
{
    if (shell("unshare --mount mount -t tmpfs none tmp") != 0)
        cr_skip_test("only root can make a small disk");
    WRITE_SCENARIO(BASE, API(INSERT), ROWS_IN_A(1), "workload:\n",
                   "  - run: cat /dev/zero >$TMPDIR/filling; true\n",
                   "  - request: {to: s, path: /, json: {}}\n");
    cr_expect_eq(shell("unshare --mount sh -c 'mount -t tmpfs -o size=128m none tmp && "
                       "crashwindow run --jobs 1 s.yaml'"),
                 MISTAKE, "%s", output());
    expect_output("is full");
}

Test(unruly, a_check_command_that_never_returns_is_named)
{
    REPLAY(MISTAKE, "clean", BASE, PUPPET(INSERT), "checks: {endless: {run: sleep infinity}}\n");
    expect_output("s.yaml:\nthe command does not end");
}

Test(unruly, a_check_with_endless_rows_is_named)
{
    REPLAY(
        MISTAKE, "clean", BASE, PUPPET(INSERT), "checks:\n  endless:\n",
        "    none: WITH RECURSIVE t AS (SELECT 1 UNION ALL TABLE t) SELECT lpad('', 99999) FROM t\n");
    expect_output("check \"endless\"\nrows take over 256 MiB");
}
