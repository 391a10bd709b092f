/* Stands in for the kernel's vDSO, where Go's runtime reads the time. It is mapped as it is, with
 * no loader and no libc, and the shared page comes VDSO_BYTES after its start. */
#include "preload/shared.h"

#include <sys/syscall.h>
#include <sys/time.h>

#ifdef __x86_64__

extern const char __ehdr_start[] __attribute__((visibility("hidden")));

int __vdso_clock_gettime(clockid_t clock, struct timespec *now)
{
    long result = SYS_clock_gettime;
    __asm__ volatile("syscall" : "+a"(result) : "D"(clock), "S"(now) : "rcx", "r11", "memory");
    if (result != 0)
        return (int)result;
    const struct shared_page *page = (const void *)(__ehdr_start + VDSO_BYTES);
    *now = ns_timespec(now->tv_sec * NS_PER_SECOND + now->tv_nsec + page_offset_ns(page, clock));
    return 0;
}

/* Go calls this one without aligning the stack. */
__attribute__((force_align_arg_pointer)) int __vdso_gettimeofday(struct timeval *now, void *)
{
    struct timespec wall = {0};
    int result = __vdso_clock_gettime(CLOCK_REALTIME, &wall);
    TIMESPEC_TO_TIMEVAL(now, &wall);
    return result;
}

#endif
