/* A table's difference, in words. */
#pragma once

#include "check/outcome/fields.h"
#include "model/result.h"

/* "accounts has balance = 200 instead of 100 (id = a1)" */
char *difference_sentence(const char *table, const struct difference *difference);

void difference_witness(struct finding *finding, const char *table,
                        const struct difference *difference);
