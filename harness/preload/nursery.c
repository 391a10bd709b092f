/* Loading a program costs far more than forking it. So on request the first start stops just before
 * main(), and forks a fresh copy for this and every later start. None of the program's own code has
 * run by then, so no copy knows anything of another. */
#include "preload/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void tell(struct nursery_news news)
{
    if (send(NURSERY_FD, &news, sizeof news, MSG_NOSIGNAL) < 0)
        _exit(EXIT_FAILURE);
}

/* Returns in each copy. */
static void serve(void)
{
    char order;
    do {
        pid_t copy = fork();
        if (copy == 0) {
            setpgid(0, 0);
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            return;
        }
        int status = 0;
        tell((struct nursery_news){.born = copy});
        if (copy < 0 || TEMP_FAILURE_RETRY(waitpid(copy, &status, 0)) < 0)
            _exit(EXIT_FAILURE);
        tell((struct nursery_news){.status = status});
    } while (TEMP_FAILURE_RETRY(recv(NURSERY_FD, &order, 1, 0)) == 1);
    _exit(EXIT_SUCCESS);
}

/* Not a script's shell: each start must do again what the script does before it ends in `exec`. */
static bool is_launcher(int argc, char **argv)
{
    return argc == 3 && strcmp(argv[0], "/bin/sh") == 0 && strcmp(argv[1], "-c") == 0 &&
           strncmp(argv[2], "exec ", strlen("exec ")) == 0;
}

/* The request is for the program that the shell replaces itself with. It is taken back in place,
 * since main()'s environment is this very array. */
static void become_nursery(int argc, char **argv)
{
    char *request = getenv(NURSERY_VARIABLE);
    if (!request || *request != '1' || is_launcher(argc, argv))
        return;
    *request = '0';
    if (getpid() != getpgrp())
        return;
    if (__libc_single_threaded) /* A library's threads would not be in the copies. */
        serve();
    close(NURSERY_FD);
}

/* A program that never comes by here must not hand the request on to one that it starts: its own
 * work would be missing from the later starts. */
void nursery_decline(char *const environment[])
{
    for (; environment && *environment; environment++)
        if (strcmp(*environment, NURSERY_VARIABLE "=1") == 0)
            (*environment)[sizeof NURSERY_VARIABLE] = '0';
}

EXPORT int __libc_start_main(int (*main)(int, char **, char **), int argc, char **argv,
                             void (*init)(void), void (*fini)(void), void (*loader_fini)(void),
                             void *stack_end)
{
    become_nursery(argc, argv);
    return REAL(__libc_start_main)(main, argc, argv, init, fini, loader_fini, stack_end);
}
