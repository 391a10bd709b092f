#include "tests/process.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <grp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static GQueue running;

static void in_child(void *unprivileged)
{
    if (*(bool *)unprivileged && geteuid() == 0 &&
        (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0))
        _exit(127);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static int exit_status(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

GPid process_start(const char *const *command, bool unprivileged)
{
    g_autoptr(GError) error = NULL;
    GPid process;
    if (!g_spawn_async("/", (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                       in_child, &unprivileged, &process, &error))
        cr_assert_fail("%s", error->message);
    g_queue_push_head(&running, g_memdup2(&process, sizeof process));
    return process;
}

int process_run(const char *const *command, bool unprivileged, char **output)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *printed = NULL, *complained = NULL;
    int status;
    if (!g_spawn_sync("/", (char **)command, NULL, G_SPAWN_SEARCH_PATH, in_child, &unprivileged,
                      &printed, &complained, &status, &error))
        cr_assert_fail("%s", error->message);
    *output = g_strconcat(printed, complained, NULL);
    return exit_status(status);
}

static int differs(const void *a, const void *b)
{
    return *(const GPid *)a != *(const GPid *)b;
}

int process_end(GPid process, int signal)
{
    GList *link = g_queue_find_custom(&running, &process, differs);
    g_assert(link);
    g_free(link->data);
    g_queue_delete_link(&running, link);
    int status = 0;
    kill(process, signal);
    waitpid(process, &status, 0);
    return exit_status(status);
}

void process_end_all(void)
{
    while (running.length > 0)
        process_end(*(GPid *)g_queue_peek_head(&running), SIGKILL);
}

char *process_make_folder(void)
{
    char *folder = g_dir_make_tmp("practice-XXXXXX", NULL);
    cr_assert(folder && (geteuid() != 0 || chown(folder, NOBODY, NOBODY) == 0));
    return folder;
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

/* A socket that is bound but not listening keeps the kernel from giving the port out, and lets a
 * server that also sets SO_REUSEADDR have it. */
int process_reserve_port(void)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_assert(holder >= 0);
    cr_assert(setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
              bind(holder, (struct sockaddr *)&address, size) == 0 &&
              getsockname(holder, (struct sockaddr *)&address, &size) == 0);
    return ntohs(address.sin_port);
}

bool process_listens(int port)
{
    struct sockaddr_in address = loopback(port);
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_assert(probe >= 0);
    bool accepted = connect(probe, (struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return accepted;
}
