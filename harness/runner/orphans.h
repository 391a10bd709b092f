/* A process that dies leaves its children behind. A subreaper adopts them, so that it can end them,
 * and only them: children that it inherited through exec are not its own. */
#pragma once

#include "model/common.h"

/* Call before the first fork. Returns the children to spare, a GArray of pid_t. */
GArray *orphans_adopt(void);

/* Kills and reaps every other child, and then theirs. `spared` may be NULL. */
void orphans_kill(const GArray *spared);
