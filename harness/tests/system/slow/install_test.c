/* Builds the last commit from a git URL, as the CI recipes do, and uses what that gives once the
 * checkout is gone. The build is slow, so one test makes all the claims that need it. */
#include "../desk.h"
#include "../sandbox.h"

TestSuite(install, .init = sandbox_enter, .fini = sandbox_leave, .timeout = 1800);

#define PLAY "python3 \"$FIXTURES\"/play_recipe.py "
#define PACKAGE "artifacts/package/crashwindow.deb"
#define EXPECT_SHELL(status, ...) cr_assert_eq(shell(__VA_ARGS__), status, "%s", output())

/* The sandbox put this build's programs first. */
static void forget_this_build(void)
{
    g_autofree char *rest = g_strdup(strchr(g_getenv("PATH"), ':') + 1);
    g_setenv("PATH", rest, true);
}

static void build_and_install(void)
{
    g_setenv("CRASHWINDOW_GIT_URL", "file://" SOURCE_DIR, true);
    g_setenv("CMAKE_BUILD_TYPE", "None", true); /* Optimising takes most of the time. */
    EXPECT_SHELL(0, PLAY "github . package");
    EXPECT_SHELL(1, "grep -i criterion job*/*/.crashwindow/build/package/CMakeCache.txt");
    EXPECT_SHELL(0, "cmake --install job*/*/.crashwindow/build/package --prefix \"$PWD/first\"");
    EXPECT_SHELL(0, "sh -c 'rm -r job*/*/.crashwindow && mv first \"a prefix\"'");
    EXPECT_SHELL(0, "dpkg-deb -x " PACKAGE " unpacked");
}

static void expect_demo_and_lesson(const char *prefix, unsigned lesson)
{
    g_autofree char *program = g_strdup_printf("\"$PWD/%s/bin/crashwindow\"", prefix);
    EXPECT_SHELL(PASS, "%s demo", program);
    expect_output("PASS one-plan\nPASS commit-then-publish: caught as expected\nKILLED");
    EXPECT_SHELL(PASS, "%s learn start %u %u", program, lesson, lesson);
    EXPECT_SHELL(PASS, "env -C %u %s learn watch 1 a", lesson, program);
    EXPECT_SHELL(FAILED, "env -C %u %s learn check", lesson, program);
    EXPECT_SHELL(PASS, "env -C %u %s learn solution", lesson, program);
    g_autofree char *solution = from_output("solves it in (.*):$");
    cr_expect_not_null(strstr(solution, prefix), "%s", solution);
    EXPECT_SHELL(0, "cp '%s' %u", solution, lesson);
    EXPECT_SHELL(PASS, "env -C %u %s learn check", lesson, program);
}

static void expect_a_tidy_package(void)
{
    EXPECT_SHELL(0, "dpkg-deb --field " PACKAGE " Depends");
    static const char *const needs[] = {"postgresql", "redis-server", "gcc",      "libpq-dev",
                                        "libpq5",     "libfyaml0",    "libcurl4", "libfiu0"};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        expect_output(needs[i]);
    expect_no_output("criterion");
    EXPECT_SHELL(0, "ls unpacked/usr/bin");
    cr_expect_str_eq(output(), "crashwindow\n");
    EXPECT_SHELL(0, "find unpacked -xtype l -o ! -type l '(' ! -perm -o=r -o -perm -o=w ')'");
    cr_expect_str_empty(output());
    EXPECT_SHELL(0, "zcat unpacked/usr/share/man/man1/crashwindow.1.gz");
    expect_output(".SS crashwindow learn");
}

static void expect_completion(void)
{
#define WITH_PACKAGE "env HOME=\"$PWD\" PATH=\"$PWD/unpacked/usr/bin:$PATH\" "
    EXPECT_SHELL(0, WITH_PACKAGE "fish -c 'source unpacked/usr/share/fish/vendor_completions.d/*; "
                                 "complete -C \"crashwindow learn start zo\"; "
                                 "complete -C \"crashwindow run tables\"'");
    expect_output("zombie\ntables.sql");

    /* zsh completes only in its line editor, so the keys are typed on a terminal. */
    write_file(".zshrc", "fpath+=$PWD/unpacked/usr/share/zsh/vendor-completions\n"
                         "autoload compinit && compinit -u\n");
    write_file("keys", "crashwindow lea\tstart zo\t; exit\n");
    EXPECT_SHELL(0, WITH_PACKAGE "script -qec 'zsh -i' /dev/null <keys");
    expect_output("Lesson 9.");
}

/* Only the merged verdict tells the two projects apart. */
static void expect_recipe(const char *system, const char *flaw, int status)
{
    g_autofree char *scenario = g_strdup_printf(
        "postgres: {migrate: 'practice admin migrate'}\n"
        "sinks: {mailer: {dedupe: Idempotency-Key}}\n"
        "services: {relay: {run: %s relay,\n"
        "  env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: '${mailer.url}'}}}\n"
        "workload: [{sql: \"SELECT outbox_append('sam', '{}')\"}]\n"
        "pending: SELECT id FROM outbox WHERE published_at IS NULL\n"
        "checks: {mailed: {sql: SELECT count(*) FROM crashwindow.calls WHERE effect, is: 1}}\n"
        "faults: [kill]\n",
        flaw);
    EXPECT_SHELL(0, "sh -c 'rm -rf ci && mkdir -p ci/project ci/artifacts'");
    write_file("ci/project/crashwindow.yaml", scenario);
    EXPECT_SHELL(0, "cp -r %s ci/artifacts",
                 g_str_equal(system, "github") ? "artifacts/package" : PACKAGE);
    EXPECT_SHELL(status,
                 "env -C ci GITHUB_STEP_SUMMARY=\"$PWD/ci/summary\" " PLAY
                 "%s project search verdict",
                 system);
    EXPECT_SHELL(0, "find ci/artifacts -name report.html");
    expect_output("report.html");
}

Test(install, a_build_from_a_git_url_works_installed_and_in_the_ci_recipes)
{
    forget_this_build();
    build_and_install();
    expect_demo_and_lesson("a prefix", 4);
    expect_demo_and_lesson("unpacked/usr", 2);
    expect_a_tidy_package();
    expect_completion();

    EXPECT_SHELL(0, "actionlint workflow.yml");
    for (const char *const *system = (const char *[]){"github", "gitlab", NULL}; *system;
         system++) {
        expect_recipe(*system, "practice", PASS);
        expect_recipe(*system, "flaw-mark-before-publish", FAILED);
    }
}

Test(install, a_copied_program_says_what_it_lacks)
{
    EXPECT_SHELL(0, "sh -c 'mkdir bin && cp \"$0\" bin' '" BIN_DIR "/crashwindow'");
    EXPECT_SHELL(MISTAKE, "bin/crashwindow demo");
    expect_output("needs the files that come with crashwindow");
}
