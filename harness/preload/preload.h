/* The inside of the preloaded library. It replaces libc's clocks and timed waits, so that a jump of
 * the shared clock wakes sleepers as if that time had passed. */
#pragma once

#include "preload/program.h"
#include "preload/shared.h"

#include <dlfcn.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

/* The definition that ours hides. Looked up late: other constructors may call us before ours. */
#define REAL(name)                                                                                 \
    ({                                                                                             \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = dlsym(RTLD_NEXT, #name);                                                       \
        (typeof(name) *)found;                                                                     \
    })

#define FOREVER INT64_MAX

/* clock.c */
extern struct shared_page *shared; /* A private, unmoving one until the file is mapped. */
int64_t clock_now_ns(clockid_t clock);
int64_t timespec_ns(const struct timespec *time); /* FOREVER if NULL or centuries long. */
int64_t ns_until(clockid_t clock, const struct timespec *deadline);

/* nap.c: one timed wait. */
struct nap {
    int64_t deadline_ns;
    struct sleeper *sleeper;
    struct timespec real; /* What the kernel was told. */
};
struct sleeper *sleeper_claim(int tid, int64_t deadline_ns); /* NULL if all slots are taken. */
void sleeper_release(struct sleeper *sleeper);
struct nap nap_begin(int64_t timeout_ns);
int64_t nap_left_ns(const struct nap *nap);
const struct timespec *nap_timeout(struct nap *nap);  /* Relative; NULL if there is none. */
const struct timespec *nap_deadline(struct nap *nap); /* On the real steady clock. */
bool nap_resumes(struct nap *nap, long result);       /* If not, the nap has ended. */
void nap_end(struct nap *nap);
void nap_rung(void);

/* ring.c */
void ring_listen(void);
const sigset_t *without_ring(const sigset_t *mask, sigset_t *copy);

/* timers.c */
bool timers_follow_clock(void); /* True if that raised SIGALRM. */
void timers_forget(void);

/* connects.c */
void connects_hand_over(void); /* From now on the harness guards this thread and all it starts. */

/* go.c */
void go_adopt_self(char **argv); /* In a dynamic Go program, before its runtime starts. */
struct go_tracer {
    pid_t pid; /* 0 if there is none. */
    int vdso, page;
};
struct go_tracer go_trace_exec(void);     /* The next exec is of a static Go program. */
void go_untrace(struct go_tracer tracer); /* That exec has failed. */

/* nursery.c */
void nursery_decline(char *const environment[]);
