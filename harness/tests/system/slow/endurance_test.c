/* What takes real time to run into. */
#include "../sandbox.h"

SANDBOX_SUITE(endurance);

Test(endurance, a_service_that_spins_is_named)
{
    RUN(INCONCLUSIVE, "", BASE, PUPPET(INSERT),
        SERVICE("bad", "puppet 'sql SELECT 1' 'exit 0'; while :; do :; done"), ROWS_IN_A(1));
    expect_output("bad never sleeps");
}

Test(endurance, a_check_query_that_never_returns_is_named)
{
    REPLAY(MISTAKE, "clean", BASE, PUPPET(INSERT),
           "checks: {endless: {none: SELECT pg_sleep(1e6)}}\n");
    expect_output("check \"endless\"\nstatement timeout");
}

Test(endurance, endless_traffic_is_stopped_before_it_fills_the_memory)
{
    REPLAY(MISTAKE, "clean", BASE, "redis: {}\nservices:\n",
           SERVICE("s", "for n in $(seq 999); do yes $n | head -c 20000000 | "
                        "redis-cli -u $REDIS_URL -x PUBLISH news; done"));
    expect_output("its record took over 1024 MiB");
}

#define SEND_ONE_PAYLOAD(command, times, bytes)                                                    \
    "redis: {}\nservices:\n" SERVICE("s",                                                          \
                                     "printf %0" #bytes "d 0 | redis-cli -u $REDIS_URL -r " #times \
                                     " -x " command "; sleep 1d")

Test(endurance, one_payload_that_is_sent_for_ever_is_stopped_too)
{
    REPLAY(MISTAKE, "clean", BASE, SEND_ONE_PAYLOAD("PUBLISH news", 999, 20000000));
    expect_output("its record took over 1024 MiB");
}

Test(endurance, commands_that_did_nothing_are_no_part_of_the_record)
{
    REPLAY(PASS, "clean", BASE, SEND_ONE_PAYLOAD("LREM jobs 1", 24, 20000000),
           "checks: {nothing: {none: TABLE crashwindow.messages}}\n");
}

/* A check's command is a child of the lane. The rows come to over 100 MB. */
Test(endurance, a_lane_stays_small_while_a_check_reads_many_copies_of_a_payload)
{
    REPLAY(PASS, "clean", BASE, SEND_ONE_PAYLOAD("PUBLISH news", 45, 1000000),
           "checks:\n"
           "  all: {sql: SELECT sum(length(raw)) FROM crashwindow.messages, is: 45000000}\n"
           "  small: {run: \"awk '/VmHWM/ {print; exit $2 > 50000}' /proc/$PPID/status\"}\n");
}

Test(endurance, a_service_that_starts_ever_more_processes_is_named)
{
    REPLAY(MISTAKE, "clean", BASE, "services:\n",
           SERVICE("s", "for n in $(seq 5000); do read x <&3 & done 3<>$(mkfifo f; echo f); wait"));
    expect_output("s runs over 4000 processes");
}

/* The moments span a whole run: the servers' start, the migration, the trials and the end. */
Test(endurance, two_hundred_kills_at_random_moments_leave_nothing, .timeout = 900)
{
    enum { KILLS = 200 };
    static const char *const signals[] = {"KILL", "KILL", "TERM", "INT"};
    WRITE_SCENARIO(BASE, "redis: {}\nbuild: setsid -f sleep 999\n", PUPPET(INSERT),
                   SERVICE("daemon", "setsid -f puppet; puppet 'redis SET k v'"));
    int64_t began_us = g_get_monotonic_time();
    crashwindow(PASS, "run --jobs 2 --faults kill s.yaml");
    double whole_s = (double)(g_get_monotonic_time() - began_us) / SECOND_US;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned struck = 0;
    kills_come_early = true;
    for (unsigned tries = 0; struck < KILLS; tries++) {
        cr_assert_lt(tries, 4 * KILLS, "most runs ended before their signal");
        int status = shell(
            "timeout --preserve-status -s %s %.4f crashwindow run --jobs 2 --faults kill s.yaml",
            signals[tries % G_N_ELEMENTS(signals)], g_rand_double_range(random, 0.0001, whole_s));
        cr_assert(status != FAILED && status != MISTAKE, "%s", output());
        struck += status != PASS;
    }
    crashwindow(PASS, "replay s.yaml clean");
}
