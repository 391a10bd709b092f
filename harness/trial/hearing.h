/* A hearing runs checks once, on the state as it is now. */
#pragma once

#include "trial/state.h"

/* Returns a result of its own, so that a verdict can be set aside. The built-in checks are heard
 * only `finally`. `missed` carries, from one hearing to the next, what each delivery check was
 * missing. */
struct trial_result *hearing_hold(struct trial *trial, const GPtrArray *checks, bool finally,
                                  json_t *missed);
