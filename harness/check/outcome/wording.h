/* A table's difference, in words. */
#pragma once

#include "check/outcome/fields.h"
#include "model/result.h"

/* "accounts has balance = 200 instead of 100 (id = a1)" */
char *difference_sentence(const char *table, const struct difference *difference);

void difference_witness(struct finding *finding, const char *table,
                        const struct difference *difference);

/* A sink's or a topic's own name, from that of its table. Any other table's is returned. */
const char *bare_name(const char *table);
