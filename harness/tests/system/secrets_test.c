/* Every secret here contains LEAK, and no report may. */
#include "sandbox.h"

SANDBOX_SUITE(secrets);

static void expect_no_leak_in(const char *name, const char *text)
{
    const char *leak = strstr(text, "LEAK");
    cr_expect_null(leak, "%s has: %.120s", name, leak ? MAX(leak - 60, text) : "");
}

static void expect_no_leak(void)
{
    static const char *const files[] = {"report.json", "report.html", "summary.md", "junit.xml"};
    expect_no_leak_in("the terminal", output());
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename("crashwindow-out", files[i], NULL);
        g_autofree char *text = read_file(path);
        expect_no_leak_in(files[i], text);
    }
}

/* It prints all that it is given, and makes a token and a cookie of its own. */
static const char blabber[] =
    "import http.server, json, os, random, urllib.request\n"
    "print(*(os.environ[name] for name in 'DB_PASS STRIPE UPSTREAM WEBHOOK_KEY CI_TOKEN'.split()))\n"
    "class Handler(http.server.BaseHTTPRequestHandler):\n"
    "    def do_POST(self):\n"
    "        body = json.loads(self.rfile.read(int(self.headers['Content-Length'])))\n"
    "        made = [f'LEAK{random.random()}' for _ in range(3)]\n"
    "        print(self.path, *self.headers.values(), *body.values(), *made, flush=True)\n"
    "        urllib.request.urlopen(os.environ['SINK'], json.dumps(body).encode())\n"
    "        urllib.request.urlopen(urllib.request.Request(\n"
    "            os.environ['SINK'], b'{}', {'X-Hub-Signature-256': made[2]}))\n"
    "        self.send_response(200)\n"
    "        self.send_header('Set-Cookie', 'sid=' + made[0])\n"
    "        self.end_headers()\n"
    "        self.wfile.write(json.dumps({'token': made[1]}).encode())\n"
    "http.server.HTTPServer(('127.0.0.1', int(os.environ['PORT'])), Handler).serve_forever()\n";

#define BLABBING                                                                                   \
    "postgres: {schema: users.sql}\nsinks: {mailer: {}}\nenv_file: .env\n" BRIEF                   \
    "services:\n  s:\n    run: python3 -u blabber.py\n    http: true\n"                            \
    "    env: {SINK: '${mailer.url}', DB_PASS: LEAK-a, UPSTREAM: 'amqp://u:LEAK-b@h'}\n"           \
    "workload:\n"                                                                                  \
    "  - sql: INSERT INTO users (name, password) VALUES ('bob', 'LEAK-c')\n"                       \
    "  - request: {name: login, to: s, path: /in, json: {user: ada, password: LEAK-d}}\n"          \
    "  - request: {to: s, path: /hook/LEAK-signing, json: {id: o1},\n"                             \
    "              headers: {Authorization: 'Bearer ${login.token}', Cookie: a=LEAK-e}}\n"

static void write_blabber(void)
{
    write_file("blabber.py", blabber);
    write_file(".env", "WEBHOOK_KEY=LEAK-signing\nSTRIPE=LEAK0123456789abcdefghij\n");
    write_file("users.sql", "CREATE TABLE users (name text, password text DEFAULT 'LE' || 'AK-f');"
                            "INSERT INTO users (name) VALUES ('eve');");
    g_setenv("CI_TOKEN", "LEAK-inherited", true);
}

Test(secrets, none_reaches_a_report_and_what_surrounds_them_does)
{
    write_blabber();
    RUN(FAILED, "", BLABBING,
        "checks:\n"
        "  users: {none: TABLE users}\n"
        "  calls: {none: \"SELECT headers::text, body FROM crashwindow.calls\"}\n"
        "  cut: {none: \"SELECT repeat('x', 75) || (response->>'token') FROM crashwindow.requests\"}\n");
    expect_no_leak();
    expect_output("(eve, [hidden])\nreply POST /hook/_ 200");
    cr_expect(strstr(reported_text("clean.logs.0.text"), " ada [hidden] [hidden]"));
    crashwindow(FAILED, "replay s.yaml clean");
    expect_no_leak();
}

Test(secrets, checks_see_them_and_windows_beside_them_replay)
{
    write_blabber();
    REPLAY(PASS, "stall@s:before-reply:POST%20/hook/_:1", BLABBING,
           "checks: {sent: {sql: \"SELECT max(body->>'password') FROM crashwindow.calls\", "
           "is: LEAK-d}}\n");
    expect_no_leak_in("the terminal", output());
    expect_output("STALLED\nsent [hidden]");
}

Test(secrets, none_reaches_the_error_of_a_build_a_migration_or_a_start)
{
    static const char *const failing[] = {
        "build: echo said $CI_TOKEN; false\nservices: {s: {run: puppet}}\n",
        "postgres: {migrate: echo said $CI_TOKEN; false}\nservices: {s: {run: puppet}}\n",
        "services: {s: {run: echo said $CI_TOKEN; false, http: true}}\n",
    };
    g_setenv("CI_TOKEN", "LEAK-inherited", true);
    for (size_t i = 0; i < G_N_ELEMENTS(failing); i++) {
        RUN(MISTAKE, "", failing[i]);
        expect_output("said [hidden]");
        expect_no_leak();
    }
}
