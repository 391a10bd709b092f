/* Each fault does what it says, as seen by the service and by the servers. */
#include "sandbox.h"

SANDBOX_SUITE(fault);

#define REDIS "redis: {}\n"
#define ADD "'redis XADD jobs * n 1' "
#define ENTRIES(count)                                                                             \
    "checks: {entries: {run: 'test $(redis-cli -u $REDIS_URL XLEN jobs) = " #count "'}}\n"
#define EFFECTS(count)                                                                             \
    "checks: {calls: {sql: SELECT count(*) FROM crashwindow.calls WHERE effect, is: " #count "}}\n"
#define ONE_REQUEST "workload:\n  - request: {name: r1, to: s, path: /, body: '1'}\n"
#define TWO_REQUESTS ONE_REQUEST "  - request: {name: r2, to: s, path: /, body: '2'}\n"
#define STORE "'sql INSERT INTO a VALUES (BODY)' "
#define VALUES_ARE(text)                                                                           \
    "checks: {order: {sql: \"SELECT string_agg(v::text, ' ' ORDER BY id) FROM a\", is: " text "}}\n"

/* Most of these checks hold only under the fault, and a replay whose clean run fails says so. */
static void strike(const char *schedule)
{
    int status = shell("crashwindow replay s.yaml %s", schedule);
    cr_assert(status == PASS || (status == INCONCLUSIVE && strstr(output(), "clean run fails")),
              "status %d\n%s", status, output());
    expect_no_output("never came");
}

#define STRIKE(schedule, ...) (WRITE_SCENARIO(__VA_ARGS__), strike(schedule))

Test(fault, a_kill_before_a_commit_undoes_it)
{
    STRIKE("kill@s:before-commit:a:1", BASE, PUPPET(INSERT), "    restart: never\n", ROWS_IN_A(0));
    expect_no_output("restart");
}

Test(fault, a_kill_after_a_commit_keeps_it_and_the_service_never_hears)
{
    STRIKE("kill@s:after-commit:a:1", BASE, PUPPET(INSERT), "    restart: never\n", ROWS_IN_A(1));
    expect_no_output("INSERT 0 1");
}

Test(fault, a_dead_replica_stays_dead_and_the_other_takes_the_retry)
{
    STRIKE("kill.dead@s.1:before-commit:a:1", BASE, API(STORE), "    replicas: 2\n", ONE_REQUEST,
           ROWS_IN_A(1));
    expect_output("s.1 KILLED\nclient retry\ns.2 commit a");
    expect_no_output("restart");
}

Test(fault, two_faults_strike_in_turn)
{
    STRIKE("kill@s:after-commit:a:1,kill@s:after-commit:a:2", BASE, PUPPET(INSERT), ROWS_IN_A(3));
}

Test(fault, term_ends_a_service_that_obeys)
{
    STRIKE("term@s:after-commit:a:1", BASE, PUPPET(INSERT), ROWS_IN_A(2));
    expect_output("TERMINATED\nSIGTERM\nrestart");
}

Test(fault, term_lets_the_step_finish_and_kills_after_the_grace_period)
{
    STRIKE("term@s:before-commit:a:1", BASE, PUPPET("ignore-term " INSERT), "    grace: 7s\n",
           ROWS_IN_A(2));
    expect_output("TERMINATED\ns passes\noutlived its grace period\nrestart");
}

Test(fault, a_cut_before_a_commit_loses_it)
{
    STRIKE("cut@s:before-commit:a:1", BASE, PUPPET(INSERT), ROWS_IN_A(0));
    expect_output("connection lost");
}

Test(fault, a_cut_after_a_commit_loses_only_the_answer)
{
    STRIKE("cut@s:after-commit:a:1", BASE, PUPPET(INSERT INSERT), ROWS_IN_A(2));
    expect_output("connection lost\nINSERT 0 1");
}

Test(fault, a_cut_away_keeps_the_service_out_for_a_while)
{
    STRIKE("cut.away@s:before-commit:a:1", BASE, PUPPET(INSERT INSERT "'sleep 5' " INSERT),
           ROWS_IN_A(1));
    expect_output("connection lost\ncannot connect\nINSERT 0 1");
}

Test(fault, a_cut_after_a_publish_loses_only_the_answer)
{
    STRIKE("cut@s:after-publish:jobs:1", BASE, REDIS, PUPPET(ADD), ENTRIES(1));
    expect_output("redis: connection lost");
}

Test(fault, a_cut_after_a_call_loses_only_the_answer)
{
    STRIKE("cut@s:after-call:mailer:1", BASE, PUPPET("'post hi'"), EFFECTS(1));
    expect_output("sink: no answer");
}

Test(fault, an_error_aborts_an_autocommit_and_the_connection_lives)
{
    STRIKE("error@s:before-commit:a:1", BASE, PUPPET(INSERT INSERT), ROWS_IN_A(1));
    expect_output("log of s\nerror 53100\nnow idle\nINSERT 0 1");
}

Test(fault, an_error_aborts_every_form_of_commit)
{
    STRIKE("error@s:before-commit:a:1,error@s:before-commit:a:2,error@s:before-commit:a:3", BASE,
           PUPPET("'sql BEGIN; INSERT INTO a VALUES (1); COMMIT; INSERT INTO a VALUES (2)' "
                  "'extended INSERT INTO a VALUES (3)' "
                  "'extended BEGIN' 'extended INSERT INTO a VALUES (4)' 'extended COMMIT' "
                  "'extended INSERT INTO a VALUES (5)'"),
           VALUES_ARE("'5'"));
    expect_output("error 53100\nnow idle\nerror 53100\nnow idle\nerror 53100\nnow idle");
}

Test(fault, an_error_inside_a_block_turns_its_commit_into_a_rollback)
{
    STRIKE("error@s:after-read:a:1", BASE, PUPPET("'sql BEGIN' " INSERT "'sql COMMIT'"),
           ROWS_IN_A(0));
    expect_output("error 53100\nnow aborted\nOK: ROLLBACK");
}

Test(fault, a_refused_publish_adds_nothing)
{
    STRIKE("error@s:before-publish:jobs:1", BASE, REDIS, PUPPET(ADD), ENTRIES(0));
    expect_output("redis: MISCONF");
}

Test(fault, a_refused_redis_transaction_adds_nothing)
{
    STRIKE("error@s:before-publish:jobs:1", BASE, REDIS,
           PUPPET("'redis MULTI' " ADD ADD "'redis EXEC' " ADD), ENTRIES(1));
    expect_output("redis: EXECABORT");
}

Test(fault, a_refused_call_has_no_effect)
{
    STRIKE("error@s:before-call:mailer:1", BASE, PUPPET("'post hi'"), EFFECTS(0));
    expect_output("sink: HTTP/1.1 503");
}

Test(fault, a_stall_lets_a_sleeper_overtake)
{
    STRIKE("stall@s:before-commit:b:1", BASE, PUPPET("'sql INSERT INTO b VALUES (1)' " INSERT),
           SERVICE("other", "puppet 'sleep 1.5' 'sql INSERT INTO a VALUES (2)'"),
           VALUES_ARE("2 1"));
}

Test(fault, a_freeze_holds_a_step_for_max_delay_and_then_lets_it_land)
{
    STRIKE("freeze@s:before-commit:a:1", BASE, "max_delay: 10m\n",
           PUPPET(INSERT
                  "'sql INSERT INTO a SELECT 2 WHERE clock_timestamp() - "
                  "(SELECT backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()) "
                  "> make_interval(mins => 9)'"),
           VALUES_ARE("1 2"));
}

Test(fault, a_freeze_holds_the_replicas_other_connections_but_not_other_services)
{
    STRIKE("freeze@s:before-commit:b:1", BASE, "max_delay: 1m\nservices:\n",
           SERVICE("s", "puppet 'sql INSERT INTO b VALUES (1)' & puppet 'sleep 5' " INSERT),
           SERVICE("other", "puppet 'sleep 15' 'sql INSERT INTO a VALUES (2)'"), VALUES_ARE("2 1"));
}

Test(fault, a_duplicate_request_comes_late)
{
    STRIKE("duplicate@s:after-reply:r1:1", BASE, API(STORE), ONE_REQUEST,
           "checks:\n"
           "  late: {sql: SELECT max(at) - min(at) > '59 min' FROM crashwindow.requests, is: t}\n"
           "  rows: {sql: SELECT count(*) FROM a, is: 2}\n");
}

Test(fault, a_twin_request_overlaps_the_first)
{
    STRIKE("duplicate.twin@s:after-reply:r1:1", BASE,
           API("'sql INSERT INTO a SELECT 1 WHERE NOT EXISTS (SELECT FROM a)'"), ONE_REQUEST,
           ROWS_IN_A(2));
}

Test(fault, a_duplicate_message_is_delivered_again)
{
    STRIKE("duplicate@s:after-deliver:jobs:1", BASE, REDIS,
           PUPPET("'redis XGROUP CREATE jobs g 0 MKSTREAM' forever "
                  "'redis XREADGROUP GROUP g c BLOCK 0 NOACK STREAMS jobs >' " INSERT),
           "workload: [publish: {to: redis, topic: jobs, json: {n: 1}}]\n", ROWS_IN_A(2));
}

Test(fault, an_ack_overtakes_the_work_that_it_did_not_wait_for)
{
    STRIKE("kill@s:after-ack:jobs:1", BASE, REDIS, "services:\n",
           SERVICE("s", "python3 \"$FIXTURES\"/hasty_consumer.py"), "    restart: never\n",
           "workload: [publish: {to: redis, topic: jobs, json: {n: 1}}]\n", EFFECTS(0));
}

Test(fault, reorder_swaps_two_requests)
{
    STRIKE("reorder@s:before-reply:r1:1", BASE, API(STORE), TWO_REQUESTS, VALUES_ARE("2 1"));
}

Test(fault, reorder_is_tried_only_when_listed)
{
    WRITE_SCENARIO(BASE, API(STORE), TWO_REQUESTS);
    crashwindow(PASS, "windows s.yaml");
    expect_no_output("reorder");
    crashwindow(PASS, "windows s.yaml --faults reorder");
    expect_output("s:before-reply:r1:1 reorder");
}

Test(fault, postgres_is_away_for_the_outage_and_keeps_what_was_committed)
{
    STRIKE("outage@s:after-commit:a:1", BASE, "outage: 10s\n",
           PUPPET(INSERT "'sleep 8' " INSERT "'sleep 4' " INSERT), ROWS_IN_A(2));
    expect_output("connection lost\ncannot connect\nINSERT 0 1");
}

Test(fault, redis_is_away_for_the_outage_and_keeps_what_was_added)
{
    STRIKE("outage@s:after-publish:jobs:1", BASE, REDIS, "outage: 10s\n",
           PUPPET(ADD "'sleep 8' " ADD "'sleep 4' " ADD), ENTRIES(2));
}

Test(fault, a_sink_is_away_for_the_outage)
{
    STRIKE("outage@s:before-call:mailer:1", BASE, "outage: 10s\n",
           PUPPET("'post a' 'sleep 8' 'post b' 'sleep 4' 'post c'"), EFFECTS(1));
}
