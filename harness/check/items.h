/* The items of a delivery check: one for each distinct row of its three queries, with what became
 * of it. A row whose id is NULL is an item of its own, so it matches nothing. */
#pragma once

#include "check/check.h"

/* Why an expected item has no effect. */
enum absence { ABSENCE_NONE, ABSENCE_LOST, ABSENCE_STUCK, ABSENCE_PARKED };

struct item {
    const json_t *row;
    bool expected;
    size_t attempts, effects;
    size_t first_effect; /* Its position among the effects, if it has any. */
    enum absence absence;
    const struct item *overtaken_by; /* A later item of its aggregate that took effect first. */
};

/* Returns struct item, the expected ones first and in their order. They borrow the rows. */
GPtrArray *items_collect(const struct delivery_rows *rows);

/* Sets `absence`: an item is lost only if nothing left over can account for it. */
void items_explain_absences(GPtrArray *items, const struct leftovers *leftovers);

/* Sets `overtaken_by`, for rows of (id, aggregate). */
void items_find_overtaken(GPtrArray *items);
