/* A history is the ordered record of one trial. Schedules and stories are drawn from it. */
#pragma once

#include "model/schedule.h"

enum event_kind {
    EVENT_STEP,     /* A service took an effective step. */
    EVENT_FAULT,    /* A fault struck. `label` is its kind; `detail` says where, in words. */
    EVENT_START,    /* A service was started again. */
    EVENT_EXIT,     /* A service ended, but not by a fault. `detail` is how. */
    EVENT_WORKLOAD, /* The client acted. `label` is the verb: request, retry, abandon, sql... */
    EVENT_JUMP,     /* The clock moved by `jump_us`. Jumps in a row are one event. */
    EVENT_KIND_COUNT,
};

enum outcome {
    OUTCOME_ARRIVED,
    OUTCOME_WITHHELD, /* It never reached its receiver. */
    OUTCOME_INJECTED, /* A fault made it, or had the receiver refuse it. */
    OUTCOME_COUNT,
};

extern const char *const event_kind_names[EVENT_KIND_COUNT];
extern const char *const outcome_names[OUTCOME_COUNT];

/* One event. The plain name is libevent's. */
struct history_event {
    enum event_kind kind;
    int64_t at_us;    /* On the services' clock, since the trial began. */
    char *actor;      /* The service; "client" for the workload; "clock" for a jump. */
    unsigned replica; /* From 1 if the service has several replicas, else 0. */
    char *label;      /* Never NULL. */
    char *detail;     /* Never NULL. One short line for people: "POST /send", "201", a payload. */
    int64_t jump_us;

    /* Of steps only, but that the client's requests, publishes and SQL have a `peer` too. */
    enum step_kind step;
    unsigned n;
    char *peer; /* "postgres", "redis", a sink, a service or "client"; NULL for a point. */
    enum outcome outcome;
    fault_set faults[SIDE_COUNT]; /* What can happen on each side. Empty: no window there. */
    char *witness;                /* The id that a finding names, if this step carried it. */
    bool again;                   /* The same step had carried that id before. */
};

typedef struct history {
    GPtrArray *events; /* struct history_event */
} History;

struct history *history_new(void);
void history_free(struct history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* Copies the strings. The event stays at the returned address for the life of the history. */
struct history_event *history_add(struct history *history, enum event_kind kind, int64_t at_us,
                                  const char *actor, const char *label, const char *detail);

/* The window on one side of a step. It borrows the event's strings, and names no replica. */
struct window event_window(const struct history_event *step, enum side side);

/* Whether it is a step of the window's service, replica, kind and label, whatever its number. */
bool event_is_like(const struct history_event *event, const struct window *window);

/* Reads and points change nothing that others can see. */
bool event_is_minor(const struct history_event *event);
