/* Values from one answer in later entries. The puppet answers {"pid": N}, with a new N each time.
 */
#include "sandbox.h"

SANDBOX_SUITE(answers);

#define STORING API("'sql INSERT INTO a VALUES (BODY)'")
#define LOGIN "  - request: {name: login, to: s, path: /, json: 0}\n"
#define SAVE "  - request: {name: save, to: s, path: '/${login.pid}', json: '${login.pid}'}\n"
#define LAST_PID                                                                                   \
    "(SELECT response->>'pid' FROM crashwindow.requests WHERE name = 'login' AND final "           \
    "ORDER BY seq DESC LIMIT 1)"
#define ONLY_THE_LAST_PID                                                                            \
    "checks:\n  pid:\n    none: SELECT v FROM a WHERE v <> 0 AND v::text IS DISTINCT FROM " LAST_PID \
    "\n"

Test(answers, the_latest_final_answer_is_used_under_every_fault)
{
    RUN(PASS, "--faults kill,duplicate,reorder", BASE, STORING, "workload:\n", LOGIN, LOGIN, SAVE,
        ONLY_THE_LAST_PID, "  saved: {sql: SELECT count(DISTINCT v) FROM a, is: 2}\n");
    expect_steps("reply", "reply login, reply login, reply save");
}

Test(answers, a_publish_keeps_its_numbers_digits_beside_a_value)
{
    REPLAY(PASS, "clean", BASE, "redis: {}\n", STORING, "workload:\n", LOGIN,
           "  - publish: {to: redis, topic: t, json: {m: {price: 1.50, by: '${login.pid}'}}}\n",
           "checks:\n  sent:\n    is: t\n    sql: >-\n      SELECT body->>'m' = ",
           "'{\"price\":1.50,\"by\":' || " LAST_PID " || '}' FROM crashwindow.messages\n");
    expect_output("publish t");
}

Test(answers, a_missing_member_is_a_mistake_with_its_line)
{
    REPLAY(MISTAKE, "clean", "workload:\n", LOGIN, "  - request: {to: s, path: '/${login.id}'}\n",
           BASE, STORING);
    expect_output("s.yaml:3:\n${login.id}: the answer to \"login\" has no such member: {\"pid\"");
}

Test(answers, a_client_that_gave_up_skips_all_that_depends_on_it)
{
    REPLAY(
        PASS, "kill.abandon@s:before-reply:login:2", BASE, STORING, "workload:\n", LOGIN, LOGIN,
        SAVE, "  - request: {name: pay, to: s, path: /, json: '${save.pid}'}\n",
        "checks: {sent: {none: SELECT FROM crashwindow.requests WHERE name <> 'login' AND EXISTS "
        "(SELECT FROM crashwindow.requests WHERE status IS NULL)}}\n");
    expect_output("abandon login\nabandon save\nabandon pay");
}
