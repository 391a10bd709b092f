/* A guard is a process between the runner and a child that starts others. When the child ends,
 * or the runner, however that comes about, it kills all that descends from the child. It has its
 * own name and process group, so a SIGKILL for crashwindow's does not reach it. */
#pragma once

#include "runner/scratch.h"

#include <sys/types.h>

/* As fork(), but the parent gets the guard, which ends as the child did. The child leads a session,
 * and blocks no signal. SIGTERM to the guard ends them all within seconds, with status 0. */
pid_t guard_fork(struct scratch *scratch);
