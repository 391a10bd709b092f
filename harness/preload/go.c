/* Puts Go programs on the shared clock. Go's runtime reads the time from the vDSO, whose address it
 * takes from the auxiliary vector on its first stack. So that entry is pointed at a substitute,
 * before the runtime starts. lane/go.c wakes its sleepers.
 *
 * A dynamic program loads this library, which does it from within. A static one is traced for the
 * moment of its exec. Where neither works the program runs as it is, and the harness notices. */
#include "preload/preload.h"

#ifdef __x86_64__

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>

struct files {
    int vdso, page;
};

/* They stay open across an exec. */
static bool open_files(struct files *files)
{
    const char *page = getenv(PAGE_VARIABLE);
    char vdso[PATH_MAX];
    if (!page || strlen(page) + sizeof VDSO_SUFFIX > sizeof vdso)
        return false;
    memcpy(stpcpy(vdso, page), VDSO_SUFFIX, sizeof VDSO_SUFFIX);
    files->page = open(page, O_RDONLY);
    files->vdso = files->page < 0 ? -1 : open(vdso, O_RDONLY);
    if (files->vdso < 0 && files->page >= 0)
        close(files->page);
    return files->vdso >= 0;
}

/* The stopped process makes one system call, and is put back as it was. */
static long call_in_tracee(pid_t pid, long number, const long arguments[5])
{
    enum { SYSCALL_INSTRUCTION = 0x050f };
    struct user_regs_struct saved, call;
    if (ptrace(PTRACE_GETREGS, pid, 0, &saved) != 0)
        return -1;
    long text = ptrace(PTRACE_PEEKTEXT, pid, saved.rip, 0);
    call = saved;
    call.rax = number, call.rdi = arguments[0], call.rsi = arguments[1], call.rdx = arguments[2];
    call.r10 = arguments[3], call.r8 = arguments[4], call.r9 = 0;
    if (ptrace(PTRACE_POKETEXT, pid, saved.rip, (long)SYSCALL_INSTRUCTION) != 0)
        return -1;
    ptrace(PTRACE_SETREGS, pid, 0, &call);
    for (int stops = 0; stops < 2; stops++) /* Into the call, and out of it. */
        if (ptrace(PTRACE_SYSCALL, pid, 0, 0) != 0 || waitpid(pid, NULL, __WALL) != pid)
            _exit(EXIT_FAILURE);
    ptrace(PTRACE_GETREGS, pid, 0, &call);
    ptrace(PTRACE_POKETEXT, pid, saved.rip, text);
    ptrace(PTRACE_SETREGS, pid, 0, &saved);
    return (long)call.rax;
}

/* In these, a `pid` of 0 is this process. */
static long call_in(pid_t pid, long number, const long arguments[5])
{
    return pid ? call_in_tracee(pid, number, arguments)
               : syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
                         arguments[4], 0L);
}

static long word_in(pid_t pid, const long *address)
{
    return pid ? ptrace(PTRACE_PEEKDATA, pid, address, 0) : *address;
}

static void close_files(pid_t pid, struct files files)
{
    call_in(pid, SYS_close, (long[5]){files.vdso});
    call_in(pid, SYS_close, (long[5]){files.page});
}

/* The first stack holds the arguments, the environment and the vector, each ended by a zero. */
static long *find_vdso_entry(pid_t pid, long *word)
{
    for (int ends = 0; ends < 2; word++)
        ends += word_in(pid, word) == 0;
    for (long type; (type = word_in(pid, word)) > AT_NULL; word += 2)
        if (type == AT_SYSINFO_EHDR)
            return word + 1;
    return NULL;
}

static void substitute_vdso(pid_t pid, long *argv, struct files files)
{
    long *entry = find_vdso_entry(pid, argv);
    const long both[] = {0, VDSO_BYTES + PAGE_SIZE, PROT_READ | PROT_EXEC, MAP_PRIVATE, files.vdso};
    long vdso = entry ? call_in(pid, SYS_mmap, both) : -1;
    const long page[] = {vdso + VDSO_BYTES, PAGE_SIZE, PROT_READ, MAP_SHARED | MAP_FIXED,
                         files.page};
    if (vdso > 0 && call_in(pid, SYS_mmap, page) < 0)
        call_in(pid, SYS_munmap, (long[5]){vdso, VDSO_BYTES + PAGE_SIZE});
    else if (vdso > 0 && pid)
        ptrace(PTRACE_POKEDATA, pid, entry, vdso);
    else if (vdso > 0)
        *entry = vdso;
    close_files(pid, files);
}

/* libc has found the real vDSO by now, so C code in the program gets no second offset. */
void go_adopt_self(char **argv)
{
    struct files files;
    if (open_files(&files))
        substitute_vdso(0, (long *)argv, files);
}

/* Lets the process run until its exec has returned. */
static bool await_exec(pid_t pid)
{
    int status;
    while (waitpid(pid, &status, __WALL) == pid && WIFSTOPPED(status)) {
        if (status >> 16 == PTRACE_EVENT_EXEC)
            return ptrace(PTRACE_SYSCALL, pid, 0, 0) == 0 && waitpid(pid, NULL, __WALL) == pid;
        ptrace(PTRACE_CONT, pid, 0, status >> 16 ? 0L : (long)WSTOPSIG(status));
    }
    return false;
}

static _Noreturn void trace(pid_t pid, int channel, struct files files)
{
    const uint64_t all = UINT64_MAX;
    uint64_t mask;
    struct user_regs_struct start;
    char permitted;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, NULL, sizeof all);
    if (read(channel, &permitted, 1) == 1 &&
        ptrace(PTRACE_SEIZE, pid, 0, (long)(PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD)) == 0 &&
        write(channel, "!", 1) == 1 && await_exec(pid) &&
        ptrace(PTRACE_GETREGS, pid, 0, &start) == 0 &&
        ptrace(PTRACE_GETSIGMASK, pid, sizeof mask, &mask) == 0) {
        ptrace(PTRACE_SETSIGMASK, pid, sizeof all, &all); /* Its signals wait meanwhile. */
        long *count = (long *)start.rsp;                  // NOLINT(performance-no-int-to-ptr)
        substitute_vdso(pid, count + 1, files);
        ptrace(PTRACE_SETSIGMASK, pid, sizeof mask, &mask);
        ptrace(PTRACE_DETACH, pid, 0, 0);
    }
    _exit(EXIT_SUCCESS);
}

/* The tracer is a child that wait() does not report. The caller may itself be a child of vfork().
 */
struct go_tracer go_trace_exec(void)
{
    struct files files;
    int channel[2];
    if (gettid() != getpid() || !open_files(&files))
        return (struct go_tracer){0};
    bool traces = false;
    pid_t self = getpid(), tracer = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0) {
        if ((tracer = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L, 0L)) == 0) {
            close(channel[0]);
            trace(self, channel[1], files);
        }
        close(channel[1]);
        prctl(PR_SET_PTRACER, tracer > 0 ? tracer : 0);
        traces = send(channel[0], "?", 1, MSG_NOSIGNAL) == 1 &&
                 TEMP_FAILURE_RETRY(read(channel[0], &(char){0}, 1)) == 1;
        close(channel[0]);
    }
    struct go_tracer result = {tracer, files.vdso, files.page};
    if (traces)
        return result;
    go_untrace(result);
    return (struct go_tracer){0};
}

void go_untrace(struct go_tracer tracer)
{
    if (tracer.pid > 0 && kill(tracer.pid, SIGKILL) == 0)
        waitpid(tracer.pid, NULL, __WALL);
    if (tracer.pid != 0)
        close_files(0, (struct files){tracer.vdso, tracer.page});
}

#else

void go_adopt_self(char **)
{
}

struct go_tracer go_trace_exec(void)
{
    return (struct go_tracer){0};
}

void go_untrace(struct go_tracer)
{
}

#endif
