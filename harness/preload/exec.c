/* The last chance to do anything about a program that will bypass this library. */
#include "preload/preload.h"

#include <errno.h>

__attribute__((constructor)) static void examine_self(int, char **argv)
{
    if (!program_examine("/proc/self/exe").is_go)
        return;
    connects_hand_over();
    go_adopt_self(argv);
}

// NOLINTNEXTLINE(readability-redundant-parentheses): typeof needs them.
static int launch(typeof(execve) *exec, const char *path, char *const argv[],
                  char *const environment[])
{
    struct program program = program_examine(path);
    if (program.is_static || program.is_go)
        nursery_decline(environment);
    if (program.is_static)
        connects_hand_over();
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
