/* Go programs on the moved clock. These need Go, which is why they are among the slow tests. */
#include "../sandbox.h"

#include "wire/socket.h"

#include <poll.h>
#include <sys/socket.h>

SANDBOX_SUITE(go);

#define AFTER(program)                                                                             \
    TABLES, "recover_within: 40h\nservices:\n", SERVICE("s", program " && puppet " INSERT),        \
        "    restart: never\n", ROWS_IN_A(1), "pending: SELECT WHERE NOT EXISTS (SELECT FROM a)\n"

static void build(int cgo, const char *options)
{
    cr_assert_eq(shell("env CGO_ENABLED=%d go build -o go-sleeper %s \"$FIXTURES\"/go/sleeper.go",
                       cgo, options),
                 0, "%s", output());
}

/* It starts an hour in, as after a restart. */
static void expect_it_follows(void)
{
    REPLAY(PASS, "clean", AFTER("sleep 3600; ./go-sleeper"));
    expect_no_output("real time");
}

Test(go, a_dynamic_program_follows_the_clock)
{
    build(1, "");
    expect_it_follows();
}

Test(go, a_program_that_libc_starts_follows_the_clock)
{
    build(1, "-ldflags=-linkmode=external");
    expect_it_follows();
}

Test(go, a_static_program_follows_the_clock_though_stripped_and_wrapped)
{
    build(0, "'-ldflags=-s -w -buildid='");
    expect_it_follows();
    REPLAY(PASS, "clean", AFTER("env A=1 ./go-sleeper"));
    expect_no_output("real time");
}

#define LEFT_ALONE(program)                                                                        \
    REPLAY(INCONCLUSIVE, "clean", TABLES, "services:\n",                                           \
           SERVICE("s", program " & puppet " INSERT), "workload: [advance: 1h]\n",                 \
           "pending: SELECT WHERE false\n")

Test(go, a_timed_system_call_of_its_own_leaves_it_on_real_time)
{
    build(0, "");
    LEFT_ALONE("./go-sleeper poll");
    expect_output("s makes timed system calls of its own from Go");
}

Test(go, one_that_could_not_be_given_the_clock_is_left_on_real_time)
{
    build(1, "");
    LEFT_ALONE("env -u LD_PRELOAD ./go-sleeper");
    expect_output("s is a Go program that could not be given the clock");
}

Test(go, a_connection_round_the_proxy_is_noticed_before_the_workload)
{
    build(0, "");
    int port = 0;
    cr_assert_geq(socket_listen_tcp(&port), 0);
    g_autofree char *service =
        g_strdup_printf("services: {s: {run: './go-sleeper tcp 127.0.0.1:%d'}}\n", port);
    REPLAY(INCONCLUSIVE, "clean", service, "workload: [run: touch reached]\n");
    expect_output("s went round the proxy, to 127.0.0.1:");
    cr_expect(!g_file_test("reached", G_FILE_TEST_EXISTS));
}

/* As a pool does, it connects only once the workload has begun. */
Test(go, a_connection_to_what_may_be_a_real_database_is_refused)
{
    struct pollfd database = {socket_listen_unix("./.s.PGSQL.1", SOCK_STREAM), POLLIN, 0};
    cr_assert_geq(database.fd, 0);
    for (int cgo = 0; cgo < 2; cgo++) {
        build(cgo, "");
        REPLAY(INCONCLUSIVE, "clean", TABLES, BRIEF, "services:\n",
               SERVICE("s", "sleep 1; ./go-sleeper unix ./.s.PGSQL.1"));
        expect_output("s went round the proxy, to ./.s.PGSQL.1");
        cr_expect_eq(poll(&database, 1, 0), 0);
    }
}
