/* A scenario's `build` command runs outside any lane, on real time and with the real network. */
#pragma once

#include "runner/scratch.h"

/* Runs each in turn; scenarios with the same folder and command share one. The output goes to a
 * file in `scratch`. `signals` is from signals_take_over(). */
bool build_all(const GPtrArray *scenarios, struct scratch *scratch, int signals, GError **error);
