/* A schedule is the faults of one trial: `fault[.variant]@window`, joined by commas.
 * The empty schedule is the clean run. */
#pragma once

#include "model/window.h"

enum fault_kind {
    FAULT_KILL,
    FAULT_TERM,
    FAULT_CUT,
    FAULT_ERROR,
    FAULT_STALL,
    FAULT_FREEZE,
    FAULT_DUPLICATE,
    FAULT_REORDER,
    FAULT_OUTAGE,
    FAULT_KIND_COUNT,
};

enum variant {
    VARIANT_NONE,
    VARIANT_ABANDON, /* A client that the fault costs its answer does not retry. */
    VARIANT_DEAD,    /* kill: the replica stays dead, and the others must take over. */
    VARIANT_AWAY,    /* cut: the service cannot reconnect while the workload goes on. */
    VARIANT_TWIN,    /* duplicate: side by side with the first, not later. */
    VARIANT_ALL,     /* duplicate: every message of a sampled file, after the workload. */
    VARIANT_COUNT,
};

/* A set of fault kinds. */
typedef unsigned fault_set;
#define FAULT_BIT(kind) (1U << (kind))

extern const char *const fault_kind_names[FAULT_KIND_COUNT];
extern const char *const variant_names[VARIANT_COUNT]; /* "" for VARIANT_NONE. */

struct fault {
    enum fault_kind kind;
    enum variant variant;
    struct window window;
};

/* Each fault is armed when the one before it has struck. */
typedef struct schedule {
    GPtrArray *faults; /* struct fault */
} Schedule;

struct schedule *schedule_new(void);
void schedule_free(struct schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

void schedule_append(struct schedule *schedule, const struct fault *fault); /* Copies it. */
struct schedule *schedule_parse(const char *text, GError **error);
char *schedule_text(const struct schedule *schedule);
char *fault_text(const struct fault *fault);

/* A schedule's text, or "the clean run". */
const char *schedule_name(const char *text);

/* Reads `kill,cut`. */
bool fault_set_parse(const char *text, fault_set *set, GError **error);

/* The reverse: `kill,cut`. */
char *fault_set_text(fault_set set);
