/* A merger adds up the results of shards, one at a time and in any order, into the result that one
 * whole search gives. */
#pragma once

#include "model/result.h"

typedef struct merger Merger;

struct merger *merger_new(void);
void merger_free(struct merger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merger, merger_free)

/* Takes `run`, which came from `file`. Refuses one that does not belong with those before it.
 * The result of a whole run belongs with no other. */
bool merger_add(struct merger *merger, const char *file, struct run_result *run, GError **error);

/* Gives up the result, after at least one was added. If shards are missing it says which, and does
 * not pass. */
struct run_result *merger_finish(struct merger *merger);
