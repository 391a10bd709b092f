#include "lane/process.h"

#include "lane/nursery.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TAIL_BYTES = 16 * 1024, BLAME_LINES = 15 };
#define MAX_COMMAND_US (10 * MINUTE_US)

void party_init(struct party *party, const struct lane *lane, const char *name, enum role role)
{
    *party = (struct party){.name = g_strdup(name), .role = role, .exited = true};
    party->log = g_strdup_printf("%s/%s.log", lane->folder, name);
    unlink(party->log);
}

void party_clear(struct party *party, struct lane *lane)
{
    tree_forget(&lane->tree, party);
    g_free(party->name);
    g_free(party->log);
}

static char **prepend(char **environment, const char *name, const char *value)
{
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strjoin(":", value, old && *old ? old : NULL, NULL);
    return g_environ_setenv(environment, name, joined, true);
}

static char **unset_all(char **environment, const char *const *names)
{
    for (; *names; names++)
        environment = g_environ_unsetenv(environment, *names);
    return environment;
}

char **process_forget_servers(char **environment)
{
    g_auto(GStrv) settings = g_strdupv(environment);
    for (char **setting = settings; *setting; setting++)
        if (g_str_has_prefix(*setting, "PG"))
            environment = g_environ_unsetenv(environment, g_strdelimit(*setting, "=", '\0'));
    return unset_all(environment, (const char *[]){"DATABASE_URL", "REDIS_URL", "AMQP_URL",
                                                   "KAFKA_BROKERS", NULL});
}

unsigned process_version(const char *program, const char *marker)
{
    g_autofree char *output = NULL;
    g_spawn_sync(NULL, (char *[]){(char *)program, "--version", NULL}, NULL,
                 G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, NULL, NULL);
    const char *found = output ? strstr(output, marker) : NULL;
    return found ? (unsigned)strtoul(found + strlen(marker), NULL, 10) : 0;
}

char *process_programs_folder(const struct lane *lane)
{
    return g_build_filename(lane->folder, "bin", NULL);
}

char **process_environment(const struct lane *lane)
{
    return process_environment_from(lane, g_get_environ());
}

char **process_environment_from(const struct lane *lane, char **environment)
{
    environment = unset_all(
        process_forget_servers(environment),
        (const char *[]){"PORT", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", NULL});

    /* Programs that were installed with this one, such as the reference, are found by name. */
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : "/usr/bin/");
    if (!g_str_equal(beside, "/usr/bin")) /* In front, that would hide a virtualenv. */
        environment = prepend(environment, "PATH", beside);

    g_autofree char *programs = process_programs_folder(lane);
    if (g_file_test(programs, G_FILE_TEST_IS_DIR))
        environment = prepend(environment, "PATH", programs);

    environment = prepend(environment, "LD_PRELOAD", lane->clock.library_path);
    /* A sanitized program otherwise refuses to run behind a preloaded library. */
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    /* A killed process never writes out what it had buffered. */
    environment = g_environ_setenv(environment, "PYTHONUNBUFFERED", "1", false);
    return g_environ_setenv(environment, PAGE_VARIABLE, lane->clock.page_path, true);
}

struct identity {
    uid_t user;
    gid_t group;
};

static void prepare_child(void *context)
{
    const struct identity *identity = context;
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN); /* Its group is in the terminal's background. */
    if (identity->user != geteuid() &&
        (setgroups(0, NULL) != 0 || setgid(identity->group) != 0 || setuid(identity->user) != 0))
        _exit(126);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* After setuid, which clears it. */
}

bool party_start(struct party *party, struct lane *lane, const struct launch *launch,
                 GError **error)
{
    if (launch->from_nursery && nursery_start(&lane->tree, party))
        return true;
    nursery_close(&lane->tree, party);
    int log = open(party->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0)
        return FAIL(error, "cannot write %s: %s", party->log, g_strerror(errno));
    int channel[2] = {0};
    bool nursed =
        launch->from_nursery && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, channel) == 0;
    party->nursery_fd = channel[0];
    g_auto(GStrv) environment = g_strdupv(launch->environment);
    environment = g_environ_setenv(environment, PARTY_VARIABLE, party->name, true);
    environment = g_environ_setenv(environment, NURSERY_VARIABLE, nursed ? "1" : "0", true);
    struct identity identity = {launch->as_server_user ? lane->server_user : geteuid(),
                                lane->server_group};
    GPid pid;
    bool started = g_spawn_async_with_pipes_and_fds(
        launch->folder, launch->argv, (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD,
        prepare_child, &identity, -1, log, log, &channel[1], &(int){NURSERY_FD}, nursed, &pid, NULL,
        NULL, NULL, error);
    close(log);
    if (nursed)
        close(channel[1]);
    if (started)
        tree_adopt(&lane->tree, party, pid);
    else
        g_prefix_error(error, "starting %s: ", party->name);
    return started;
}

bool party_await(struct party *party, struct lane *lane, GError **error)
{
    int64_t give_up_us = g_get_monotonic_time() + MAX_COMMAND_US;
    for (tree_refresh(&lane->tree); !party->exited; tree_refresh(&lane->tree)) {
        if (!lane_goes_on(lane, error))
            return false;
        if (g_get_monotonic_time() > give_up_us)
            return party_blame(party, error, "it had not ended after ten minutes");
        lane_await_event(lane, SECOND_US);
    }
    tree_kill(&lane->tree, party);
    g_autofree char *fate = party_fate(party);
    return party->status == 0 || party_blame(party, error, "it %s", fate);
}

char *party_fate(const struct party *party)
{
    if (!WIFSIGNALED(party->status))
        return g_strdup_printf("exited with status %d", WEXITSTATUS(party->status));
    const char *name = sigabbrev_np(WTERMSIG(party->status));
    return g_strdup_printf("was killed by SIG%s", name ? name : "RT");
}

/* In place, because a nursery keeps it open. */
void party_clear_log(const struct party *party)
{
    struct stat status;
    if (stat(party->log, &status) == 0 && status.st_size > 0 && truncate(party->log, 0) != 0)
        unlink(party->log);
}

char *party_log_tail(const struct party *party, unsigned max_lines)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(party->log, false, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0, start = size;
    const char *text = size ? g_mapped_file_get_contents(file) : "";
    for (unsigned lines = 0; start > 0 && size - start < MAX_TAIL_BYTES; start--)
        if (start < size && text[start - 1] == '\n' && ++lines == max_lines)
            break;
    /* Half a word may be the end of a secret, which could not be recognised. */
    while (start > 0 && start < size && !strchr(" \t\n,\"'", text[start - 1]))
        start++;
    return g_utf8_make_valid(text + start, (gssize)(size - start));
}

bool party_log_contains(const struct party *party, const char *text)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(party->log, false, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    return size && memmem(g_mapped_file_get_contents(file), size, text, strlen(text));
}

bool party_blame(const struct party *party, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(GString) message = g_string_new("");
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);

    g_autofree char *tail = party_log_tail(party, BLAME_LINES);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(tail), "\n", -1);
    g_string_append(message, *lines ? ". Its last output:" : ". It printed nothing.");
    for (char **line = lines; *line; line++) {
        g_autofree char *excerpt = text_excerpt(*line, strlen(*line), 300);
        g_string_append_printf(message, "\n  | %s", excerpt);
    }
    return FAIL(error, "%s", message->str);
}
