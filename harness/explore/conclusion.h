/* A conclusion is all that follows from a search's trials, violations and share: its coverage,
 * its last reasons and notes, and its verdict. One run and merged shards draw it alike. */
#pragma once

#include "model/result.h"

/* `result` has the reasons and notes that the search itself gave; its share gets a copy of them.
 * A partial result passes if nothing in it keeps the whole from passing. */
void conclusion_draw(struct scenario_result *result);
