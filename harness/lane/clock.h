/* The clock that a lane's services and servers share: real time, plus all the jumps so far. */
#pragma once

#include "lane/tree.h"
#include "preload/shared.h"

struct clock {
    struct shared_page *page;
    char *page_path, *library_path;
    bool has_go; /* A Go program has run, whose connections the library cannot guard. */
};

/* Writes the page and the preloaded library into `folder`. `server_user` may use them too. */
bool clock_open(struct clock *clock, const char *folder, uid_t server_user, GError **error);
void clock_close(struct clock *clock);

int64_t clock_now_us(const struct clock *clock);
int64_t clock_wall_us(const struct clock *clock);
void clock_jump(struct clock *clock, int64_t duration_us);
/* Back to the real date. True if the steady clock has gone back too, which no server survives. */
bool clock_rewind(struct clock *clock);

/* Wakes the overdue sleepers, of the servers or of the rest. False if there were none. */
bool clock_ring(struct clock *clock, const struct tree *tree, bool servers);

/* Time until a timer of the services is due. A server's process that serves one counts as theirs.
 */
struct wakes {
    int64_t first_us; /* INT64_MAX if there is none. */
    int64_t last_us;  /* The last within `limit_us` that is not of `except`, or 0. */
};
struct wakes clock_wakes(const struct clock *clock, const struct tree *tree, int64_t limit_us,
                         const struct party *except);

/* Why a service's process does not follow this clock, or NULL if all do. Call it when all sleep,
 * before each jump: it also finds the timers of Go programs. */
char *clock_deaf_service(struct clock *clock, struct tree *tree);
