/* A rig is one lane set up for one scenario. It runs trials one after another: reset, start, run
 * the workload under a schedule, settle, check.
 *
 * A process holds one rig at a time and has no other children, because the rig adopts, reaps and
 * kills all descendants. SIGINT, SIGTERM and SIGHUP make its calls fail with ERROR_INTERRUPTED. */
#pragma once

#include "scenario/scenario.h"

struct rig;

struct trial_order {
    const struct schedule *schedule;
    const json_t *baseline; /* The clean run's. NULL makes this the clean run, which learns it. */
    bool cold;              /* No warm shortcuts. */
    bool careful;           /* The clock moves timer by timer. */
    bool with_logs;
    bool keep;         /* Leave the services running afterwards, for rig_keep(). */
    struct take *take; /* The rig sets this. */
};

/* Starts private servers under `folder`, which is this lane's own and may serve one rig after
 * another, and applies the schema. The scenario must outlive the rig. */
struct rig *rig_open(const struct scenario *scenario, const char *folder, GError **error);
void rig_close(struct rig *rig);

/* NULL is a mistake in the set-up, such as a service that will not start or a check's bad SQL. */
struct trial_result *rig_run(struct rig *rig, const struct trial_order *order, GError **error);

/* Commands that connect to the servers, one a line. */
char *rig_connection_help(const struct rig *rig);

/* Serves the last trial's services until a signal arrives. */
void rig_keep(struct rig *rig);
