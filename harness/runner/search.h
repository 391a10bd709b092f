/* A search takes one scenario from its clean run to its verdict. */
#pragma once

#include "explore/explorer.h"
#include "runner/pool.h"

struct search_options {
    struct search_limits limits;
    bool cold;
    bool heed_expectation; /* Of the scenario's `expect_violation`. */
    int64_t deadline_us;   /* Monotonic. No new schedule starts after it. */
    void (*on_progress)(const struct scenario_result *so_far, unsigned remaining, unsigned failures,
                        void *context);
    void *context;
};

/* Fills in a new result. After an error it holds what was found so far, and does not say pass. */
bool search_scenario(struct pool *pool, const struct scenario *scenario,
                     const struct search_options *options, struct scenario_result *result,
                     GError **error);
