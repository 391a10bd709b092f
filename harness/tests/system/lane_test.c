/* The services' processes. */
#include "sandbox.h"

#include <pwd.h>
#include <unistd.h>

SANDBOX_SUITE(lane);

Test(lane, an_ordinary_user_can_run_it)
{
    WRITE_SCENARIO(BASE, "redis: {}\n", PUPPET(INSERT "'redis SET k v'"), ROWS_IN_A(1));
    cr_assert_eq(shell("cp %s/crashwindow %s/puppet .", BIN_DIR, FIXTURE_BIN_DIR), 0);
    g_autofree char *become = g_strdup("");
    const struct passwd *nobody = getpwnam("nobody");
    if (geteuid() == 0) {
        cr_assert_eq(shell("chown nobody . tmp"), 0);
        g_free(become);
        become = g_strdup_printf("setpriv --reuid %u --regid %u --clear-groups --reset-env",
                                 nobody->pw_uid, nobody->pw_gid);
    }
    cr_expect_eq(
        shell("%s env TMPDIR=\"$TMPDIR\" ./crashwindow replay s.yaml outage@s:after-commit:a:1",
              become),
        PASS, "%s", output());
}

/* A survivor would wake and write to b. */
static void expect_child_killed(const char *wrapper)
{
    g_autofree char *service = g_strdup_printf("services:\n" SERVICE("s", "%s"), wrapper);
    REPLAY(PASS, "kill@s:before-commit:a:1", BASE, service, "    restart: never\n",
           "checks: {survivor: {none: SELECT FROM b WHERE NOT EXISTS (SELECT FROM a)}}\n");
}

#define CHILD "puppet 'sleep 5' 'sql INSERT INTO b VALUES (1)'"

Test(lane, a_kill_takes_a_wrappers_children)
{
    expect_child_killed("sh -c \"" CHILD " & puppet 'sleep 1' " INSERT "& wait\"");
}

Test(lane, a_kill_takes_a_child_that_became_a_daemon)
{
    expect_child_killed("setsid -f " CHILD "; puppet 'sleep 1' " INSERT);
}

Test(lane, every_start_runs_the_whole_of_a_script_that_ends_in_exec)
{
    write_file("start.sh", "#!/bin/sh\npuppet " INSERT "'exit 0'\nexec puppet\n");
    cr_assert_eq(shell("chmod +x start.sh"), 0);
    RUN(FAILED, "--faults kill", BASE, "services: {s: {run: ./start.sh}}\n", ROWS_IN_A(1));
    cr_expect_str_eq(reported_text("violations.0.schedule"), "kill@s:after-commit:a:1");
}

Test(lane, a_service_that_exits_is_restarted)
{
    REPLAY(PASS, "clean", BASE, PUPPET("'sleep 9' " INSERT "'exit 3'"));
    expect_output("s commit a\ns exit exited with status 3\ns restart\ns commit a");
}
