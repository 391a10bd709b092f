#include "sandbox.h"

#include <errno.h>
#include <ftw.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Criterion gives each test its own process. */
static char root[] = "/tmp/system-test-XXXXXX";
static char *last_output;
static json_t *report;
bool kills_come_early;

void sandbox_enter(void)
{
    /* As root, the servers run as another user, who must get to their folders. */
    umask(022);
    cr_assert(g_mkdtemp(root) && chmod(root, 0755) == 0 && chdir(root) == 0);
    cr_assert_eq(mkdir("tmp", 0755), 0);
    g_autofree char *tmp = g_build_filename(root, "tmp", NULL);
    g_autofree char *path = g_strjoin(":", BIN_DIR, FIXTURE_BIN_DIR, g_getenv("PATH"), NULL);
    g_setenv("TMPDIR", tmp, true);
    g_setenv("PATH", path, true);
    g_setenv("SCENARIOS", SOURCE_DIR "/scenarios", true);
    g_setenv("FIXTURES", SOURCE_DIR "/harness/tests/system/fixtures", true);
    g_unsetenv("PRACTICE");
    write_file("tables.sql", "CREATE TABLE a (v int, id serial); CREATE TABLE b (v int);");
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* Whatever outlives a run becomes our child. */
}

static int remove_one(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

void sandbox_leave(void)
{
    nftw(root, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    g_free(last_output);
    json_decref(report);
}

void write_file(const char *path, const char *text)
{
    cr_assert(g_file_set_contents(path, text, -1, NULL));
}

char *read_file(const char *path)
{
    char *text;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "there is no %s\n%s", path, output());
    return text;
}

void copy_example(const char *folder)
{
    /* Runtimes keep caches there, which the sandbox would take for crashwindow's litter. */
    g_setenv("NODE_DISABLE_COMPILE_CACHE", "1", true);
    cr_assert_eq(shell("sh -c 'tar -cC \"$SCENARIOS\"/examples/%s --exclude node_modules "
                       "--exclude .venv --exclude target --exclude bin . | tar -x'",
                       folder),
                 0, "%s", output());
}

const char *output(void)
{
    return last_output ? last_output : "";
}

static void read_output(void)
{
    char *text = read_file("output.txt"), *end = text;
    for (const char *at = text; *at; at++)
        if (at[0] != ' ' || at[1] != ' ')
            *end++ = *at;
    *end = '\0';
    g_free(last_output);
    last_output = text;
}

static int holds_data(const char *, const struct stat *status, int kind, struct FTW *)
{
    return kind != FTW_D && status->st_size > 0;
}

static void expect_nothing_left(bool killed)
{
    cr_expect(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "a process outlived the run");
    if (killed && kills_come_early && nftw("tmp", holds_data, 16, FTW_PHYS) == 0)
        return;
    g_autoptr(GDir) folder = g_dir_open("tmp", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        cr_expect_fail("%s outlived the run", name);
}

int shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *script =
        g_strconcat("echo $$ >runner.pid; exec >output.txt 2>&1; exec ", command, NULL);
    char *argv[] = {"/bin/sh", "-c", script, NULL};
    int status;
    cr_assert(g_spawn_sync(NULL, argv, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    while (WIFSIGNALED(status) && wait(NULL) > 0) /* Its lanes are still cleaning up. */
        continue;

    read_output();
    g_clear_pointer(&report, json_decref);
    expect_no_output("Sanitizer");
    expect_no_output("runtime error:");
    expect_no_output("-CRITICAL");
    expect_nothing_left(WTERMSIG(status) == SIGKILL);
    return WIFSIGNALED(status) ? KILLED : WEXITSTATUS(status);
}

void crashwindow(int status, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    int got = shell("crashwindow %s", arguments);
    cr_assert_eq(got, status, "crashwindow %s: status %d, not %d\n%s", arguments, got, status,
                 output());
}

void write_scenario(const char *const *parts)
{
    g_autofree char *scenario = g_strjoinv("", (char **)parts);
    write_file("s.yaml", scenario);
}

void expect_output(const char *lines)
{
    g_auto(GStrv) wanted = g_strsplit(lines, "\n", -1);
    const char *rest = output();
    for (char **line = wanted; *line; line++) {
        rest = strstr(rest, *line);
        cr_assert_not_null(rest, "\"%s\" is missing, or out of order, in:\n%s", *line, output());
        rest += strlen(*line);
    }
}

void expect_no_output(const char *text)
{
    cr_expect_null(strstr(output(), text), "\"%s\" is in:\n%s", text, output());
}

const json_t *reported(const char *path)
{
    if (!report)
        report = json_load_file("crashwindow-out/report.json", 0, NULL);
    const json_t *value = json_array_get(json_object_get(report, "scenarios"), 0);
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    for (char **name = names; *name; name++)
        value = json_is_array(value) ? json_array_get(value, strtoul(*name, NULL, 10))
                                     : json_object_get(value, *name);
    cr_assert_not_null(value, "report.json has no %s\n%s", path, output());
    return value;
}

const char *reported_text(const char *path)
{
    return json_string_value(reported(path));
}

json_int_t reported_number(const char *path)
{
    return json_integer_value(reported(path));
}

void expect_steps(const char *kinds, const char *steps)
{
    g_autoptr(GString) found = g_string_new("");
    size_t index;
    const json_t *events = reported("clean.events"), *event;
    json_array_foreach (events, index, event) {
        const char *kind = json_string_value(json_object_get(event, "step"));
        if (kind && strstr(kinds, kind))
            g_string_append_printf(found, "%s%s %s", found->len ? ", " : "", kind,
                                   json_string_value(json_object_get(event, "label")));
    }
    cr_expect_str_eq(found->str, steps);
}
