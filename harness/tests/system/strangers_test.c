/* Another user of the machine can use nothing of a run. Only root can play one. */
#include "sandbox.h"

#include <unistd.h>

SANDBOX_SUITE(strangers);

/* It is tried as the run's own user too, so that it cannot fail for another reason. The stranger
 * is the very user that the servers run as. */
static void expect_kept_out(const char *command)
{
    if (geteuid() != 0)
        cr_skip_test("only root can become another user");
    write_file("try.sh", command);
    write_file("both.sh", "export LANE=${CRASHWINDOW_PAGE%/*} SINK=$1\n"
                          "sh try.sh || exit\n"
                          "exec setpriv --reuid nobody --regid nogroup --clear-groups \\\n"
                          "    env -u LD_PRELOAD sh -c '! sh try.sh'\n");
    REPLAY(PASS, "clean", BASE, "redis: {}\n", PUPPET(INSERT),
           "workload:\n  - run: setsid -f -w sh both.sh ${mailer.port}\n");
}

Test(strangers, postgres_keeps_them_out)
{
    expect_kept_out("env -u LD_PRELOAD psql -h $LANE/postgres -p 5432 -c SELECT");
}

Test(strangers, redis_keeps_them_out)
{
    expect_kept_out("redis-cli -s $LANE/redis/socket PING");
}

Test(strangers, the_servers_files_and_the_logs_are_closed_to_them)
{
    expect_kept_out("cat $LANE/postgres/data/PG_VERSION || cat $LANE/s.log");
}
