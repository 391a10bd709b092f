/* A worker is the process of one lane. It holds one rig at a time, and answers each message:
 *
 *   {"do": "open", "scenario": INDEX}                             {}
 *   {"do": "baseline", "baseline": JSON}                          {}
 *   {"do": "run", "schedule", "cold", "careful", "logs", "keep"}  {"result": JSON}
 *   {"do": "keep"}                                                {"help": TEXT}, then it serves
 *
 * Any answer may instead be {"error": TEXT, "code": enum error_code}. When its channel closes,
 * also because the runner died, it closes the rig and removes its folder. */
#pragma once

#include "model/common.h"

struct worker_orders {
    const GPtrArray *scenarios; /* struct scenario */
    const char *folder;
    int channel;
    int core;
};

/* Runs in a newly forked process. */
G_NORETURN void worker_main(const struct worker_orders *orders);
