/* The pool runs trials on a crew of lanes, one scenario at a time. Until it is given a baseline,
 * each trial is a clean run. After any error it is good only for pool_close(). */
#pragma once

#include "scenario/scenario.h"

struct pool;

/* As in struct trial_order. */
struct manner {
    bool cold, careful, with_logs, keep;
};

/* The way of a replay, whose result is believed over any other. */
#define MANNER_CAREFUL ((struct manner){.cold = true, .careful = true, .with_logs = true})

/* `scenarios` must outlive the pool. Takes over this process's signals: see crew.h. */
struct pool *pool_new(const GPtrArray *scenarios, unsigned lanes, GError **error);
bool pool_close(struct pool *pool, GError **error);

/* Sets all lanes up for one of the scenarios. */
bool pool_open(struct pool *pool, const struct scenario *scenario, GError **error);
bool pool_set_baseline(struct pool *pool, const struct trial_result *clean, GError **error);

bool pool_has_room(const struct pool *pool);
bool pool_is_idle(const struct pool *pool);

/* Waits for room if need be, and starts a trial. A later wait stores its result in `*result`. */
bool pool_start(struct pool *pool, const char *schedule, struct manner manner,
                struct trial_result **result, GError **error);
bool pool_wait(struct pool *pool, GError **error);  /* For one trial. */
bool pool_drain(struct pool *pool, GError **error); /* For all. */

/* Starts one trial on an idle pool, and waits for it. */
struct trial_result *pool_run(struct pool *pool, const char *schedule, struct manner manner,
                              GError **error);

/* After a trial with `keep` in a pool of one lane: says how to connect to its servers, which
 * pool_serve() then keeps up until a signal arrives. */
char *pool_keep(struct pool *pool, GError **error);
bool pool_serve(struct pool *pool, GError **error);
