/* However a run ends, it leaves nothing behind. The sandbox checks for processes and folders. */
#include "sandbox.h"

#include <sys/shm.h>

SANDBOX_SUITE(ending);

/* Line 7 of postmaster.pid has the key and the id of the server's System V segment. */
#define NOTE_SEGMENT                                                                               \
    "  - run: psql -Atc \"SELECT pg_read_file('postmaster.pid')\" |\n"                             \
    "      awk 'NR == 7 {print $2}' >id\n"
#define SERVICE_TREE PUPPET(INSERT), SERVICE("daemon", "setsid -f puppet; puppet")
#define SIGNALLED(signal)                                                                          \
    BASE, "redis: {}\n", SERVICE_TREE, "workload:\n", NOTE_SEGMENT,                                \
        "  - run: kill -" signal " $(cat runner.pid)\n"

static void expect_segment_gone(void)
{
    g_autofree char *id = read_file("id");
    cr_assert(g_ascii_isdigit(*id));
    cr_expect_eq(shmctl((int)strtol(id, NULL, 10), IPC_STAT, &(struct shmid_ds){0}), -1);
}

Test(ending, a_normal_run_leaves_nothing)
{
    REPLAY(PASS, "clean", BASE, "redis: {}\n", PUPPET(INSERT), "workload:\n", NOTE_SEGMENT);
    expect_segment_gone();
}

Test(ending, an_interrupted_run_leaves_nothing_and_no_pass)
{
    RUN(INTERRUPTED, "", SIGNALLED("INT"));
    expect_segment_gone();
    cr_expect_str_eq(reported_text("verdict"), "inconclusive");
}

Test(ending, a_killed_run_leaves_nothing_and_no_pass)
{
    RUN(KILLED, "", SIGNALLED("KILL"));
    expect_segment_gone();
    cr_expect_str_eq(reported_text("verdict"), "inconclusive");
}

/* As `killall -9 crashwindow` would, but for this run alone. */
Test(ending, killing_the_runner_and_its_lane_together_leaves_nothing)
{
    RUN(KILLED, "", BASE, "redis: {}\n", SERVICE_TREE, "workload:\n", NOTE_SEGMENT,
        "  - run: kill -KILL $(cat runner.pid) $PPID\n");
    expect_segment_gone();
}

Test(ending, a_kill_during_the_build_leaves_nothing)
{
    RUN(KILLED, "", BASE, PUPPET(INSERT),
        "build: trap '' TERM; setsid -f sleep 999; kill -KILL $(cat runner.pid); sleep 999\n");
}

Test(ending, the_next_run_removes_a_deserted_folder_and_none_of_the_users)
{
    WRITE_SCENARIO(BASE, PUPPET(INSERT));
    write_file("next.sh", "mkdir -p tmp/crashwindow.killed/1 tmp/crashwindow.output\n"
                          "chmod 1711 tmp/crashwindow.killed\n"
                          "crashwindow replay s.yaml clean && rmdir tmp/crashwindow.output\n");
    cr_expect_eq(shell("sh next.sh"), PASS, "%s", output());
}

Test(ending, runs_at_once_leave_each_other_alone)
{
    WRITE_SCENARIO(BASE, "redis: {}\n", API(INSERT),
                   "workload: [request: {to: s, path: /, json: {}}]\n", ROWS_IN_A(1));
    cr_expect_eq(
        shell("sh -c 'seq 4 | xargs -P 3 -I N crashwindow replay s.yaml kill@s:before-commit:a:1'"),
        PASS, "%s", output());
}
