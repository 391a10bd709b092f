/* The scratch folder holds all that one run puts on disk, in one short-named folder per lane.
 * Others may pass through it but not list it: under root, the servers run as another user. */
#pragma once

#include "model/common.h"

/* Each returns the path of a folder that it made. */
char *scratch_new(GError **error);
char *scratch_new_lane(const char *scratch, unsigned lane, GError **error);
