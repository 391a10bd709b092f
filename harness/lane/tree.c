/* Not every kernel lists a process's children, and reading all of /proc is slow. But ids are handed
 * out in order and /proc/loadavg has the last one, so only new ids need a look. */
#include "lane/tree.h"

#include "lane/nursery.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, counted from the state, which follows the name. */
enum { FIELD_PARENT = 1, FIELD_GROUP = 2, FIELD_EXIT_SIGNAL = 35, FIELD_CORE = 36 };
enum { FIELD_OWN_TICKS = 11, FIELD_CHILDREN_TICKS = 13 }; /* Each in two fields: user, kernel. */
enum { STAT_BYTES = 1024, FIRST_REUSED_PID = 300, DEATH_RECHECK_MS = 20 };
#define OLD_ID_US SECOND_US

static bool read_text(int fd, char *text, size_t size)
{
    ssize_t length = pread(fd, text, size - 1, 0);
    text[MAX(length, 0)] = '\0';
    return length > 0;
}

static int open_proc(pid_t tid, const char *file)
{
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/task/%d/%s", tid, tid, file);
    return open(path, O_RDONLY | O_CLOEXEC);
}

/* NULL if the thread is gone. A name may hold anything, even ") ". */
static const char *read_stat(int fd, char *text)
{
    const char *name_end = read_text(fd, text, STAT_BYTES) ? strrchr(text, ')') : NULL;
    return name_end && !strchr("ZX", name_end[2]) ? name_end + 2 : NULL;
}

static pid_t stat_field(const char *fields, int index)
{
    for (; index > 0 && fields; index--)
        fields = strchr(fields + 1, ' ');
    return fields ? (pid_t)strtol(fields, NULL, 10) : 0;
}

static pid_t last_pid(const struct tree *tree)
{
    char text[128];
    read_text(tree->loadavg_fd, text, sizeof text);
    return stat_field(text, 4);
}

static struct thread *find(const struct tree *tree, pid_t tid)
{
    return g_hash_table_lookup(tree->by_tid, &tid);
}

static void thread_free(void *data)
{
    struct thread *thread = data;
    thread->party->threads -= !thread->nursery;
    close(thread->stat_fd);

    g_free(thread);
}

static void drop(struct tree *tree, guint index)
{
    g_hash_table_remove(tree->by_tid, &((struct thread *)tree->threads->pdata[index])->tid);
    g_ptr_array_remove_index_fast(tree->threads, index);
}

static struct party *party_of_orphan(struct tree *tree, pid_t tid, pid_t group)
{
    EACH (struct party, party, tree->parties)
        if (party->pid == group)
            return party;
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", tid);
    g_autofree char *environment = NULL;
    gsize size = 0;
    g_file_get_contents(path, &environment, &size, NULL);
    EACH (struct party, party, tree->parties) {
        g_autofree char *entry = g_strconcat(PARTY_VARIABLE "=", party->name, NULL);
        if (size && memmem(environment, size, entry, strlen(entry) + 1))
            return party;
    }
    return tree->dying ? tree->dying : &tree->strays;
}

static void examine(struct tree *tree, pid_t tid)
{
    /* Most ids are gone already, and getpgid tells that many times faster than /proc. */
    if (find(tree, tid) || g_hash_table_contains(tree->strangers, &tid) ||
        (getpgid(tid) < 0 && errno == ESRCH))
        return;
    int fd = open_proc(tid, "stat");
    if (fd < 0)
        return;
    char text[STAT_BYTES];
    const char *fields = read_stat(fd, text);
    pid_t parent_pid = fields ? stat_field(fields, FIELD_PARENT) : 0;
    struct thread *parent = find(tree, parent_pid);
    if (!parent && parent_pid != getpid()) {
        g_hash_table_add(tree->strangers, g_memdup2(&tid, sizeof tid));
        close(fd);
        return;
    }
    struct thread *thread = g_new0(struct thread, 1);
    thread->tid = tid;
    thread->party =
        parent ? parent->party : party_of_orphan(tree, tid, stat_field(fields, FIELD_GROUP));
    thread->leader = stat_field(fields, FIELD_EXIT_SIGNAL) != -1;
    thread->stat_fd = fd;

    thread->party->threads++;
    g_ptr_array_add(tree->threads, thread);
    g_hash_table_insert(tree->by_tid, &thread->tid, thread);
}

static pid_t pid_limit(void)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/sys/kernel/pid_max", &text, NULL, NULL);
    return text ? stat_field(text, 0) : 0;
}

/* An id is taken a moment before /proc shows it. So ids are written off only while all sleep, or
 * when they are old: on a busy machine they would otherwise pile up until no look is ever short
 * enough. */
static void write_off(struct tree *tree, pid_t to, pid_t last)
{
    tree->scanned_to = to;
    tree->ageing_to = last;
    tree->ageing_since_us = g_get_monotonic_time();
    g_hash_table_remove_all(tree->strangers);
}

/* Parents come before their children, so one pass in order finds all. */
static pid_t scan(struct tree *tree)
{
    bool aged = g_get_monotonic_time() - tree->ageing_since_us > OLD_ID_US;
    pid_t last = last_pid(tree), tid = tree->scanned_to + 1;
    if (last < tree->scanned_to) {
        for (pid_t limit = pid_limit(); tid < limit; tid++)
            examine(tree, tid);
        tid = FIRST_REUSED_PID;
    }
    for (; tid <= last; tid++)
        examine(tree, tid);
    if (aged)
        write_off(tree, tree->ageing_to, last);
    return last;
}

static bool reap(struct tree *tree)
{
    bool reaped = false;
    EACH (struct party, party, tree->parties)
        reaped |= nursery_listen(tree, party);
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0; reaped = true)
        EACH (struct party, party, tree->parties)
            if ((party->pid == pid || party->nursery == pid) && !party->exited) {
                party->exited = true;
                party->status = status;
            }
    return reaped;
}

static bool is_alive(const struct thread *thread)
{
    char text[STAT_BYTES];
    return read_stat(thread->stat_fd, text) != NULL;
}

void tree_refresh(struct tree *tree)
{
    scan(tree);
    for (guint i = tree->threads->len; i-- > 0;)
        if (!is_alive(tree->threads->pdata[i]))
            drop(tree, i);
    reap(tree);
}

bool tree_open(struct tree *tree, GError **error)
{
    *tree = (struct tree){
        .threads = g_ptr_array_new_with_free_func(thread_free),
        .by_tid = g_hash_table_new(g_int_hash, g_int_equal),
        .parties = g_ptr_array_new(),
        .strangers = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL),
        .loadavg_fd = open("/proc/loadavg", O_RDONLY | O_CLOEXEC),
    };
    tree->scanned_to = tree->ageing_to = last_pid(tree);
    if (tree->scanned_to <= 0 || access("/proc/self/schedstat", R_OK) != 0)
        return FAIL(error, "this kernel has no /proc/loadavg or /proc/PID/schedstat, without which "
                           "a sleeping service cannot be told from a busy one");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return true;
}

void tree_close(struct tree *tree)
{
    EACH (struct party, party, tree->parties)
        nursery_close(tree, party);
    tree_kill(tree, &tree->strays);
    g_hash_table_unref(tree->by_tid);
    g_hash_table_unref(tree->strangers);
    g_ptr_array_unref(tree->threads);
    g_ptr_array_unref(tree->parties);
    close(tree->loadavg_fd);
}

void tree_adopt(struct tree *tree, struct party *party, pid_t pid)
{
    party->pid = pid;
    party->exited = false;
    if (!g_ptr_array_find(tree->parties, party, NULL))
        g_ptr_array_add(tree->parties, party);
    g_hash_table_remove(tree->strangers, &pid);
    examine(tree, pid);
}

void tree_forget(struct tree *tree, struct party *party)
{
    nursery_close(tree, party);
    g_ptr_array_remove_fast(tree->parties, party);
}

struct look tree_begin_look(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return (struct look){usage.ru_nvcsw + usage.ru_nivcsw, sched_getcpu()};
}

/* Its time on a core, and its number of turns there, are the same as at the last call. */
static bool has_not_run(struct thread *thread)
{
    char schedstat[sizeof thread->schedstat];
    int fd = open_proc(thread->tid, "schedstat");
    bool same =
        read_text(fd, schedstat, sizeof schedstat) && g_str_equal(schedstat, thread->schedstat);
    g_strlcpy(thread->schedstat, schedstat, sizeof schedstat);
    if (fd >= 0)
        close(fd);
    return same;
}

/* Waiting for the disk ('D') is work. The thread that was awake goes last in the array, which is
 * first next time. */
static bool all_slept(struct tree *tree, int our_core)
{
    char text[STAT_BYTES];
    bool slept = true;
    for (guint i = tree->threads->len; i-- > 0;) {
        struct thread *thread = tree->threads->pdata[i];
        const char *fields = read_stat(thread->stat_fd, text);
        if (!fields) {
            slept &= thread->party->starting;
            drop(tree, i);
        } else if (thread->party->starting) {
            continue;
        } else if (!strchr("STt", *fields)) {
            g_ptr_array_add(tree->threads, g_ptr_array_steal_index(tree->threads, i));
            return false;
        } else if (stat_field(fields, FIELD_CORE) != our_core) {
            slept &= has_not_run(thread);
        }
    }
    return slept;
}

bool tree_slept_through(struct tree *tree, struct look look)
{
    pid_t last = scan(tree);
    if (!all_slept(tree, look.core) || reap(tree))
        return false;
    if (tree_begin_look().switches != look.switches)
        return false;
    EACH (struct party, party, tree->parties)
        if (party->starting)
            return true;
    write_off(tree, last, last);
    return true;
}

const char *tree_last_awake(const struct tree *tree)
{
    for (guint i = tree->threads->len; i-- > 0;) {
        const struct party *party = ((struct thread *)tree->threads->pdata[i])->party;
        if (party->role != ROLE_SERVER && party->name)
            return party->name;
    }
    return "a process";
}

static bool is_target(const struct thread *thread, const struct party *party, bool guests_only)
{
    /* The open file follows the thread, not its id, which may have been given to a stranger. */
    return thread->party == party && !thread->nursery && !(guests_only && thread->resident) &&
           is_alive(thread);
}

/* The first process goes first. Otherwise it could see a child die, and start another. */
void tree_signal(struct tree *tree, struct party *party, int signal_number)
{
    nursery_listen(tree, party);
    scan(tree);
    const struct thread *first = find(tree, party->pid);
    if (first && is_target(first, party, false))
        kill(first->tid, signal_number);
    EACH (struct thread, thread, tree->threads)
        if (thread != first && thread->leader && is_target(thread, party, false))
            kill(thread->tid, signal_number);
}

static void await_death(pid_t pid)
{
    struct pollfd process = {.fd = (int)syscall(SYS_pidfd_open, pid, 0), .events = POLLIN};
    if (process.fd >= 0) {
        poll(&process, 1, DEATH_RECHECK_MS);
        close(process.fd);
    }
}

static void end_all(struct tree *tree, struct party *party, int signal_number, bool guests_only)
{
    for (pid_t last_target = -1; last_target != 0;) {
        last_target = 0;
        guint known = tree->threads->len;
        for (guint i = 0; i < known; i++) {
            struct thread *thread = tree->threads->pdata[i];
            if (is_target(thread, party, guests_only) && kill(thread->tid, signal_number) == 0 &&
                (thread->leader || !last_target))
                last_target = thread->tid;
        }
        if (last_target)
            await_death(last_target);
        scan(tree); /* It may have forked until the moment it died. */
        if (tree->threads->len > known)
            last_target = -1;
    }
    for (guint i = tree->threads->len; i-- > 0;) {
        struct thread *thread = tree->threads->pdata[i];
        if (thread->party == party && !is_alive(thread))
            drop(tree, i);
    }
    reap(tree);
}

void tree_kill(struct tree *tree, struct party *party)
{
    tree_signal(tree, party, SIGKILL);
    tree->dying = party;
    end_all(tree, party, SIGKILL, false);
    tree->dying = NULL;
}

void tree_dismiss_guests(struct tree *tree, struct party *party)
{
    end_all(tree, party, SIGTERM, true);
}

unsigned tree_count_guests(const struct tree *tree, const struct party *party)
{
    unsigned guests = 0;
    EACH (struct thread, thread, tree->threads)
        guests += thread->party == party && !thread->resident;
    return guests;
}

void tree_mark_residents(struct tree *tree, const struct party *party)
{
    EACH (struct thread, thread, tree->threads)
        thread->resident |= thread->party == party;
}

bool tree_has_user(const struct tree *tree, uid_t user)
{
    EACH (struct thread, thread, tree->threads) {
        char path[32];
        struct stat status;
        g_snprintf(path, sizeof path, "/proc/%d", thread->tid);
        if (thread->party->role != ROLE_SERVER && stat(path, &status) == 0 && status.st_uid == user)
            return true;
    }
    return false;
}

int64_t tree_cpu_us(const struct tree *tree)
{
    int64_t ticks = 0;
    EACH (struct thread, thread, tree->threads) {
        char text[STAT_BYTES];
        const char *fields = read_stat(thread->stat_fd, text);
        int end = thread->leader ? FIELD_CHILDREN_TICKS + 2 : FIELD_CHILDREN_TICKS;
        for (int field = FIELD_OWN_TICKS; fields && field < end; field++)
            ticks += stat_field(fields, field);
    }
    return ticks * SECOND_US / sysconf(_SC_CLK_TCK) + clock() * SECOND_US / CLOCKS_PER_SEC;
}
