/* The last chance to do anything about a program that will not load this library. */
#include "preload/preload.h"

#include <errno.h>

static int launch(__typeof__(execve) *exec, const char *path, char *const argv[],
                  char *const environment[])
{
    struct program program = program_examine(path);
    if (program.is_static || program.is_go)
        nursery_decline(environment);
    /* A static libc would read the moved clock too, but wait for its deadlines on the real one. */
    struct go_tracer tracer = {0};
    if (program.is_go && program.is_static && !program.has_libc)
        tracer = go_trace_exec();
    int result = exec(path, argv, environment), cause = errno;
    go_untrace(tracer);
    errno = cause;
    return result;
}

EXPORT int execve(const char *path, char *const argv[], char *const environment[])
{
    return launch(REAL(execve), path, argv, environment);
}

EXPORT int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORT int execvp(const char *file, char *const argv[])
{
    return strchr(file, '/') ? launch(REAL(execvpe), file, argv, environ)
                             : REAL(execvp)(file, argv);
}
