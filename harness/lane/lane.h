/* A lane is a private folder, the processes that run in it, their clock, and the event loop that
 * carries their traffic. */
#pragma once

#include "lane/clock.h"

#include <event2/event.h>

typedef struct lane {
    char *folder;
    struct event_base *events;
    struct tree tree;
    struct clock clock;
    struct guard *guard;
    uid_t server_user;     /* Ours, unless we are root: PostgreSQL refuses to run as root. */
    gid_t server_group;    /* Under root, one that nobody else has. */
    unsigned sockets_made; /* Numbers them: a name could make the path too long. */
    bool interrupted;      /* By a signal, or by a breach of its bounds. */
    GError *breach;
    int64_t next_inspection_us;
    struct event *signals[4], *alarm;
} Lane;

struct lane *lane_open(const char *folder, GError **error);
void lane_close(struct lane *lane);

/* False once a signal has asked us to stop, with ERROR_INTERRUPTED, or a bound has been passed. */
bool lane_goes_on(const struct lane *lane, GError **error);

/* Carries traffic and wakes overdue sleepers until the lane is quiet: every thread sleeps and
 * nothing is in flight. False if that takes more real time than `patience_us`, or on an
 * interruption. */
bool lane_await_quiet(struct lane *lane, int64_t patience_us);

/* Call it when quiet. False if no sleeper was overdue. */
bool lane_wake_sleepers(struct lane *lane);

/* Returns after the first traffic, exit or signal, or after that much real time at most. */
void lane_await_event(struct lane *lane, int64_t patience_us);
