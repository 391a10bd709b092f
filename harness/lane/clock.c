#include "lane/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The library travels inside the program, so there is no path to find, and none that another user
 * cannot read or that LD_PRELOAD would split at a space. */
__asm__(".pushsection .rodata\n"
        "preload_start: .incbin \"" PRELOAD_LIBRARY "\"\n"
        "preload_end:\n"
        ".popsection");
extern const char preload_start[], preload_end[];

/* A sleeper that still sleeps after this many was cancelled, or waits to take its mutex back. */
enum { MAX_RINGS = 8, NS_PER_US = 1000 };

bool clock_open(struct clock *clock, const char *folder, uid_t server_user, GError **error)
{
    clock->page_path = g_build_filename(folder, "clock", NULL);
    clock->library_path = g_build_filename(folder, "preload.so", NULL);
    unlink(clock->library_path);
    if (!g_file_set_contents_full(clock->library_path, preload_start,
                                  (gssize)((uintptr_t)preload_end - (uintptr_t)preload_start),
                                  G_FILE_SET_CONTENTS_NONE, 0644, error))
        return false;
    chmod(clock->library_path, 0644);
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

bool clock_ring(struct clock *clock, const struct tree *tree, bool servers)
{
    free_slots_of_the_dead(clock, tree);
    bool rang = false;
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
    for (uint32_t slot = 0; slot < slots_used(clock); slot++) {
        const struct thread *thread = sleeper_in(clock, tree, slot, &deadline_us);
        if (!thread || thread->resident)
            continue;
        int64_t left_us = MAX(deadline_us - now_us, 0);
        wakes.first_us = MIN(wakes.first_us, left_us);
        if (left_us <= limit_us && thread->party != except && thread->party->role == ROLE_SERVICE)
            wakes.last_us = MAX(wakes.last_us, left_us);
    }
    return wakes;
}

/* Go's runtime calls the kernel itself, even where it links libc. Its linker puts this note in
 * the first page, and stripping keeps it. */
static bool is_go(const char *program)
{
    static const char note[] = "\4\0\0\0Go\0";
    char start[8192];
    int fd = open(program, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, start, sizeof start);
    if (fd >= 0)
        close(fd);
    return size > 0 && memmem(start, (size_t)size, note, sizeof note);
}

static const char *why_deaf(const struct clock *clock, pid_t pid, const char *program)
{
    if (is_go(program))
        return "is a Go program";
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    g_autofree char *maps = NULL;
    g_autofree char *folder = g_path_get_dirname(clock->page_path);
    g_autofree char *lane = g_path_get_basename(folder);
    g_autofree char *page = g_strdup_printf("/%s/clock\n", lane); /* Links above it are resolved. */
    if (g_file_get_contents(path, &maps, NULL, NULL) && *maps && !strstr(maps, page))
        return "is static, or does not pass its environment on";
    return NULL;
}

char *clock_deaf_service(const struct clock *clock, struct tree *tree)
{
    EACH (struct thread, thread, tree->threads) {
        if (!thread->leader || thread->party->role != ROLE_SERVICE)
            continue;
        char program[32];
        struct stat status;
        g_snprintf(program, sizeof program, "/proc/%d/exe", thread->tid);
        if (stat(program, &status) != 0 || status.st_ino == thread->party->hearing_program ||
            status.st_ino == thread->examined_program)
            continue;
        const char *why = why_deaf(clock, thread->tid, program);
        if (why)
            return g_strdup_printf("%s %s", thread->party->name, why);
        thread->examined_program = thread->party->hearing_program = status.st_ino;
    }
    return NULL;
}
