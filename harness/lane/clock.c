#include "lane/clock.h"

#include "lane/go.h"
#include "preload/program.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The library travels inside the program, so there is no path to find, and none that another user
 * cannot read or that LD_PRELOAD would split at a space. */
static const unsigned char preload[] = {
#embed PRELOAD_LIBRARY
};
static const unsigned char vdso[] = {
#embed VDSO_LIBRARY
};

/* A sleeper that still sleeps after this many was cancelled, or waits to take its mutex back. */
enum { MAX_RINGS = 8, NS_PER_US = 1000 };

static bool unpack(const char *path, const void *bytes, gssize size, GError **error)
{
    unlink(path);
    if (!g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0644, error))
        return false;
    chmod(path, 0644);
    return true;
}

bool clock_open(struct clock *clock, const char *folder, uid_t server_user, GError **error)
{
    clock->page_path = g_build_filename(folder, "clock", NULL);
    clock->library_path = g_build_filename(folder, "preload.so", NULL);
    g_autofree char *vdso_path = g_strconcat(clock->page_path, VDSO_SUFFIX, NULL);
    if (!unpack(clock->library_path, preload, sizeof preload, error) ||
        !unpack(vdso_path, vdso, sizeof vdso, error))
        return false;
    unlink(clock->page_path);
    int fd = open(clock->page_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    void *page = MAP_FAILED;
    if (fd >= 0 && fchown(fd, server_user, (gid_t)-1) == 0 &&
        (errno = posix_fallocate(fd, 0, sizeof *clock->page)) == 0)
        page = mmap(NULL, sizeof *clock->page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (page == MAP_FAILED)
        (void)FAIL(error, "cannot make %s: %s", clock->page_path, g_strerror(errno));
    else
        clock->page = page;
    if (fd >= 0)
        close(fd);
    return clock->page != NULL;
}

void clock_close(struct clock *clock)
{
    if (clock->page)
        munmap(clock->page, sizeof *clock->page);
    g_free(clock->page_path);
    g_free(clock->library_path);
}

int64_t clock_now_us(const struct clock *clock)
{
    return g_get_monotonic_time() + clock->page->steady_offset_ns / NS_PER_US;
}

int64_t clock_wall_us(const struct clock *clock)
{
    return g_get_real_time() + clock->page->wall_offset_ns / NS_PER_US;
}

void clock_jump(struct clock *clock, int64_t duration_us)
{
    clock->page->wall_offset_ns += duration_us * NS_PER_US;
    clock->page->steady_offset_ns += duration_us * NS_PER_US;
}

bool clock_rewind(struct clock *clock)
{
    /* Jumps add up over the trials, and 32-bit seconds overflow after 68 years. */
    static const int64_t longest_us = HOUR_US * 24 * 365 * 20;
    bool worn_out = clock->page->steady_offset_ns / NS_PER_US > longest_us;
    clock->page->wall_offset_ns = 0;
    if (worn_out)
        clock->page->steady_offset_ns = 0;
    return worn_out;
}

/* NULL if the slot holds no sleeper that can be woken. Rounds up, so that a jump gets there. */
static const struct thread *sleeper_in(const struct clock *clock, const struct tree *tree,
                                       uint32_t slot, int64_t *deadline_us)
{
    struct sleeper *sleeper = &clock->page->sleepers[slot];
    pid_t tid = sleeper->tid;
    int64_t deadline_ns = sleeper->deadline_ns;
    if (tid == 0 || deadline_ns == 0 || sleeper->rings >= MAX_RINGS)
        return NULL;
    *deadline_us = deadline_ns / NS_PER_US + 1;
    return g_hash_table_lookup(tree->by_tid, &tid);
}

static const struct thread *go_sleeper_in(const struct tree *tree, guint index,
                                          int64_t *deadline_us)
{
    const struct thread *thread = tree->threads->pdata[index];
    *deadline_us = thread->go_deadline_us;
    return thread->go && *deadline_us ? thread : NULL;
}

static uint32_t slots_used(const struct clock *clock)
{
    return MIN(clock->page->slots_used, MAX_SLEEPERS);
}

static void free_slots_of_the_dead(struct clock *clock, const struct tree *tree)
{
    for (uint32_t slot = 0; slot < slots_used(clock); slot++) {
        struct sleeper *sleeper = &clock->page->sleepers[slot];
        pid_t tid = sleeper->tid;
        if (tid && !g_hash_table_contains(tree->by_tid, &tid) && kill(tid, 0) != 0) {
            sleeper->deadline_ns = 0;
            sleeper->tid = 0;
        }
    }
}

/* C code in a Go program waits through the library, like any other. */
static bool has_slot(const struct clock *clock, const struct thread *thread)
{
    for (uint32_t slot = 0; slot < slots_used(clock); slot++)
        if (clock->page->sleepers[slot].tid == thread->tid)
            return true;
    return false;
}

/* Its time-outs do not say when they began, so each must begin again after every jump. */
static bool ring_go(struct clock *clock, const struct tree *tree)
{
    bool rang = false;
    int64_t offset_ns = clock->page->steady_offset_ns;
    EACH (struct thread, thread, tree->threads)
        if (thread->go && thread->go_offset_ns != offset_ns &&
            (has_slot(clock, thread) || go_ring(thread->tid, &rang)))
            thread->go_offset_ns = offset_ns;
    return rang;
}

bool clock_ring(struct clock *clock, const struct tree *tree, bool servers)
{
    free_slots_of_the_dead(clock, tree);
    bool rang = !servers && clock->has_go && ring_go(clock, tree);
    int64_t now_us = clock_now_us(clock), deadline_us;
    for (uint32_t slot = 0; slot < slots_used(clock); slot++) {
        const struct thread *thread = sleeper_in(clock, tree, slot, &deadline_us);
        if (!thread || deadline_us > now_us || (thread->party->role == ROLE_SERVER) != servers)
            continue;
        clock->page->sleepers[slot].rings++;
        syscall(SYS_tkill, thread->tid, RING_SIGNAL);
        rang = true;
    }
    return rang;
}

struct wakes clock_wakes(const struct clock *clock, const struct tree *tree, int64_t limit_us,
                         const struct party *except)
{
    struct wakes wakes = {INT64_MAX, 0};
    int64_t now_us = clock_now_us(clock), deadline_us;
    uint32_t slots = slots_used(clock), go_threads = clock->has_go ? tree->threads->len : 0;
    for (uint32_t i = 0; i < slots + go_threads; i++) {
        const struct thread *thread = i < slots ? sleeper_in(clock, tree, i, &deadline_us)
                                                : go_sleeper_in(tree, i - slots, &deadline_us);
        if (!thread || thread->resident)
            continue;
        int64_t left_us = MAX(deadline_us - now_us, 0);
        wakes.first_us = MIN(wakes.first_us, left_us);
        if (left_us <= limit_us && thread->party != except && thread->party->role == ROLE_SERVICE)
            wakes.last_us = MAX(wakes.last_us, left_us);
    }
    return wakes;
}

static bool lacks_mapping(const struct clock *clock, pid_t pid, const char *suffix)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    g_autofree char *maps = NULL;
    g_autofree char *folder = g_path_get_dirname(clock->page_path);
    g_autofree char *lane = g_path_get_basename(folder); /* Links above it are resolved. */
    g_autofree char *file = g_strdup_printf("/%s/clock%s\n", lane, suffix);
    return g_file_get_contents(path, &maps, NULL, NULL) && *maps && !strstr(maps, file);
}

/* A process may exec at any time, but its other threads do not outlive that. */
static const char *examine_program(struct clock *clock, struct thread *thread)
{
    struct party *party = thread->party;
    char path[32];
    struct stat status;
    if (!thread->leader && (!clock->has_go || thread->examined_program))
        return NULL;
    g_snprintf(path, sizeof path, "/proc/%d/exe", thread->tid);
    if (stat(path, &status) != 0 || status.st_ino == thread->examined_program)
        return NULL;
    thread->go = false;
    if (status.st_ino == party->hearing_program) {
        thread->examined_program = status.st_ino;
        return NULL;
    }
    if (program_examine(path).is_go) {
        clock->has_go = true;
        if (lacks_mapping(clock, thread->tid, VDSO_SUFFIX) || !go_is_wakeable(thread->tid))
            return kill(thread->tid, 0) == 0 ? "is a Go program that could not be given the clock"
                                             : NULL;
        thread->go = true;
    } else if (lacks_mapping(clock, thread->tid, "")) {
        return "is static, or does not pass its environment on";
    } else {
        party->hearing_program = status.st_ino;
    }
    thread->examined_program = status.st_ino;
    return NULL;
}

static const char *examine_wait(const struct clock *clock, struct thread *thread)
{
    int64_t timeout_us = INT64_MAX;
    /* A thread that wakes by itself just now is between two slots for a moment. */
    for (int looks = 1; !has_slot(clock, thread) && !go_timeout_us(thread->tid, &timeout_us);
         looks++)
        if (looks == 3)
            return "makes timed system calls of its own from Go, or hides its waits";
    thread->go_deadline_us = timeout_us == INT64_MAX ? 0 : clock_now_us(clock) + timeout_us;
    return NULL;
}

char *clock_deaf_service(struct clock *clock, struct tree *tree)
{
    bool had_go = clock->has_go;
    EACH (struct thread, thread, tree->threads) {
        if (thread->party->role == ROLE_SERVER)
            continue;
        const char *why = examine_program(clock, thread);
        if (!why && thread->go)
            why = examine_wait(clock, thread);
        if (why && thread->party->role == ROLE_SERVICE)
            return g_strdup_printf("%s %s", thread->party->name, why);
    }
    /* Threads that came before their process's first were passed over. */
    return clock->has_go == had_go ? NULL : clock_deaf_service(clock, tree);
}
