/* The crew is the worker processes of one run, from their fork until nothing of them is left.
 *
 * From crew_start() on, this process takes SIGINT, SIGTERM and SIGHUP only through crew_receive(),
 * as ERROR_INTERRUPTED, so that none can cut the clean-up or the reports short. */
#pragma once

#include "model/common.h"

struct crew;

/* How many cores this process may use. */
unsigned crew_cores(void);

/* Runs the scenarios' builds first. The workers know `scenarios` by position. */
struct crew *crew_start(const GPtrArray *scenarios, unsigned size, GError **error);

/* Takes `message`. A worker that is gone shows in crew_receive(). */
void crew_send(struct crew *crew, unsigned lane, json_t *message);

/* Waits for an answer from any lane. A worker's error, or its death, is an error here. */
json_t *crew_receive(struct crew *crew, unsigned *lane, GError **error);

/* Ends and frees the crew; with `interrupt`, in the middle of its work. Fails if a worker ended
 * badly, having cleaned up all the same. */
bool crew_stop(struct crew *crew, bool interrupt, GError **error);
