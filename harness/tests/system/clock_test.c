/* The moving clock, and what happens where it cannot move. */
#include "sandbox.h"

SANDBOX_SUITE(clock);

#define AFTER(program)                                                                             \
    TABLES, "recover_within: 40h\nservices:\n", SERVICE("s", program " && puppet " INSERT),        \
        ROWS_IN_A(1), "pending: SELECT WHERE NOT EXISTS (SELECT FROM a)\n"

Test(clock, wakes_every_wait_of_a_c_program_and_none_early)
{
    REPLAY(PASS, "clean", AFTER("sleeper"));
}

Test(clock, wakes_every_wait_of_a_python_program_and_none_early)
{
    REPLAY(PASS, "clean", AFTER("python3 \"$FIXTURES\"/sleeper.py"));
}

Test(clock, moves_in_postgres_and_redis_too)
{
    REPLAY(PASS, "clean", TABLES, "redis: {}\n",
           PUPPET("'redis SET lease mine EX 3000' 'sql SELECT pg_sleep(3600)' "
                  "'redis SET lease yours NX' 'redis GET lease' 'redis BLPOP nothing 600' " INSERT),
           ROWS_IN_A(1));
    expect_output("redis: yours");
}

Test(clock, does_not_outrun_a_handler_that_sleeps_between_its_steps)
{
    REPLAY(PASS, "clean", BASE, API("'sleep 0.1' 'sleep 0.1' 'sleep 0.1' 'sleep 0.1' " INSERT),
           "workload: [request: {to: s, path: /, timeout: 10s, retry: false}]\n", ROWS_IN_A(1));
}

/* More than even a replay follows a loop for. */
Test(clock, does_not_outrun_a_handler_that_takes_thousands_of_steps)
{
    write_file("api.sh",
               "yes 'sql INSERT INTO a VALUES (1)' | head -n 3200 | xargs -d '\\n' puppet serve\n");
    REPLAY(PASS, "clean", BASE, "services:\n  s: {run: sh api.sh, http: true}\n",
           "workload: [request: {to: s, path: /, timeout: 5m, retry: false}]\n", ROWS_IN_A(3200));
}

Test(clock, housekeeping_makes_no_windows)
{
    RUN(PASS, "--faults kill", BASE, API(INSERT),
        SERVICE("beat", "puppet forever 'sql INSERT INTO b VALUES (1)' 'sleep 1'"),
        "workload: [request: {name: save, to: s, path: /}]\n");
    expect_steps("commit read reply", "commit a, reply save");
}

/* The worker takes the periodic job and the real one with the same statement. */
Test(clock, a_claim_is_a_step_although_periodic_jobs_are_claimed_alike)
{
    RUN(PASS, "--faults kill", TABLES, "recover_within: 1h\nsettle_within: 5s\n", API(INSERT),
        SERVICE("worker", "puppet forever 'sleep 3' 'sql DELETE FROM a'"),
        SERVICE("cron", "puppet forever 'sleep 200' 'sql INSERT INTO a VALUES (0)'"),
        "workload: [request: {name: save, to: s, path: /}]\npending: TABLE a\n");
    expect_steps("commit", "commit a, commit a");
}

Test(clock, a_heartbeat_stays_housekeeping_although_the_start_wrote_its_table)
{
    RUN(PASS, "--faults kill", TABLES, "recover_within: 1m\nsettle_within: 5s\n", API(INSERT),
        SERVICE("beat", "puppet 'sql INSERT INTO b VALUES (1)' forever 'sleep 1' "
                        "'sql UPDATE b SET v = 2'"),
        SERVICE("worker", "puppet forever 'sleep 3' 'sql DELETE FROM a'"),
        "workload: [request: {name: save, to: s, path: /}]\npending: TABLE a\n");
    expect_steps("commit", "commit b, commit a, commit a");
}

/* Both kinds of sender go on while idle, with an empty batch and a new time in each. */
Test(clock, a_full_batch_is_a_step_although_empty_ones_are_housekeeping)
{
    write_file("flush.sh",
               "batch=$(puppet 'sql DELETE FROM a RETURNING v' 'exit 0' |\n"
               "        sed -n 's/value: //p')\n"
               "body=\"{\\\"at\\\":$(date +%s),\\\"items\\\":[$batch]}\"\n"
               "puppet \"post $body\" \"redis PUBLISH news $body\" 'sleep 3' 'exit 0'\n");
    RUN(PASS, "--faults error", BASE, "redis: {}\nservices:\n",
        SERVICE("s", "while sh flush.sh; do :; done"),
        "workload: [sql: INSERT INTO a VALUES (1)]\npending: TABLE a\n");
    expect_steps("commit call publish", "commit a, call mailer, publish news");
}

Test(clock, a_procedure_that_polls_is_a_step_while_work_is_pending)
{
    write_file("take.sql", "CREATE TABLE a (v int);"
                           "CREATE PROCEDURE take() LANGUAGE sql AS 'DELETE FROM a';");
    RUN(PASS, "--faults kill", "postgres: {schema: take.sql}\nsinks: {mailer: {}}\n",
        PUPPET("forever 'sleep 3' 'sql CALL take()'"),
        "workload: [sql: INSERT INTO a VALUES (1)]\npending: TABLE a\n");
    expect_steps("commit", "commit take");
}

#define POLL "redis.call('RPOPLPUSH', 'due', 'done') return ARGV[1]"

Test(clock, a_script_that_finds_work_is_a_step_although_it_answers_as_when_idle)
{
    write_file("poll.lua", POLL);
    RUN(PASS, "--faults error", BASE, "redis: {}\nservices:\n",
        SERVICE("s", "while sleep 3; do for answer in '' ok; do redis-cli -u $REDIS_URL "
                     "--eval poll.lua , $answer; sleep 1; done; done"),
        "workload:\n  - run: redis-cli -u $REDIS_URL LPUSH due a b\n");
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, POLL, -1);
    g_autofree char *steps = g_strdup_printf("write eval-%.4s, write eval-%.4s", digest, digest);
    expect_steps("write", steps);
}

/* It acts after an hour, and only once it has kept its lease for ten turns in a row. */
Test(clock, long_jumps_do_not_starve_a_leader)
{
    write_file("leader.py", "import time\n"
                            "began, turns = time.time(), 0\n"
                            "while turns < 10 or time.time() < began + 3600:\n"
                            "    before = time.time()\n"
                            "    time.sleep(1)\n"
                            "    turns = turns + 1 if time.time() < before + 5 else 0\n");
    RUN(PASS, "--faults stall", TABLES, "services:\n",
        SERVICE("s", "python3 leader.py; puppet " INSERT), ROWS_IN_A(1));
}

/* It sweeps up jobs by the count of its polls, as Dramatiq does. */
#define SWEEPS_AFTER(polls)                                                                        \
    TABLES, "redis: {}\nservices:\n",                                                              \
        SERVICE("s", "python3 sweep.py " #polls " && puppet " INSERT),                             \
        "workload: [run: redis-cli -u $REDIS_URL HSET jobs a job-1]\n",                            \
        "checks: {job: {delivery: {expected: SELECT 1, effects: SELECT v FROM a}}}\n"

Test(clock, a_stored_job_gets_thousands_of_polls_but_no_more_time)
{
    write_file("sweep.py", "import os, redis, sys, time\n"
                           "redis.from_url(os.environ['REDIS_URL']).set('started', 'yes')\n"
                           "for _ in range(int(sys.argv[1])):\n"
                           "    time.sleep(1)\n");
    REPLAY(PASS, "clean", SWEEPS_AFTER(5000));
    REPLAY(FAILED, "clean", SWEEPS_AFTER(30000));
    expect_output("1 was lost");
}

/* The first look finds no table to ask, and the job comes after it. The other is not in Redis. */
Test(clock, so_does_one_that_is_stored_late_behind_another_missing_one)
{
    write_file("late.py", "import os, redis, time\n"
                          "jobs = redis.from_url(os.environ['REDIS_URL'])\n"
                          "jobs.set('started', 'yes')\n"
                          "time.sleep(3000)\n"
                          "os.system('psql -c \"CREATE TABLE done (v int)\"')\n"
                          "jobs.hset('jobs', 'a', 'job-2')\n"
                          "for _ in range(2000):\n"
                          "    time.sleep(1)\n"
                          "os.system('psql -c \"INSERT INTO done VALUES (1), (2)\"')\n"
                          "time.sleep(1e6)\n");
    REPLAY(PASS, "clean", TABLES, "redis: {}\nservices:\n", SERVICE("s", "python3 late.py"),
           "checks: {job: {delivery: {expected: 'VALUES (1), (2)', effects: TABLE done}}}\n");
}

/* Its work would come after an hour that nobody can wait for. */
#define OWED_LATER(program)                                                                        \
    TABLES, "services:\n", SERVICE("s", program " & puppet 'sql INSERT INTO b VALUES (1)'"),       \
        "checks: {mail: {delivery: {expected: TABLE b, effects: SELECT v FROM a}}}\n"              \
        "workload: [advance: 1h]\n"

Test(clock, a_static_service_is_left_on_real_time)
{
    REPLAY(INCONCLUSIVE, "clean", OWED_LATER("static-sleeper"));
    expect_output("real time");
    expect_no_output("FAIL");
}

Test(clock, a_service_that_clears_its_environment_is_left_on_real_time)
{
    REPLAY(INCONCLUSIVE, "clean", OWED_LATER("env -i /bin/sleep 3600"));
    expect_output("real time");
    expect_no_output("FAIL");
}
