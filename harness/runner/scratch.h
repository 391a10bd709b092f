/* The scratch folder holds all that one run puts on disk, in one short-named folder per lane.
 * Others may pass through it but not list it: under root, the servers run as another user.
 *
 * The run's processes share a lock on it, and the last to leave removes it. If all of them were
 * killed, the next run does. */
#pragma once

#include "model/common.h"

struct scratch {
    char *path; /* NULL if it has not been made. */
    int lock;
};

bool scratch_make(struct scratch *scratch, GError **error);
void scratch_leave(struct scratch *scratch);

/* The path of a folder that it made. */
char *scratch_new_lane(const struct scratch *scratch, unsigned lane, GError **error);
