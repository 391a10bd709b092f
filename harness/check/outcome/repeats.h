/* No transaction spans a database and a broker, so a correct program may publish a message twice.
 * That is harmless if the repeat has the same id, by which its receivers drop it. */
#pragma once

#include "model/common.h"

/* Among a topic's masks: an array of the paths that hold the id. */
#define REPEAT_IDS "\tids"

/* `rows`, less those that repeat an earlier one. */
json_t *without_repeats(const json_t *rows, const json_t *masks);
