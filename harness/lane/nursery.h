/* Our end of a nursery: a service's program, stopped before main(), that forks a copy for each
 * start. The party's `pid` and `status` are then those of the copy. */
#pragma once

#include "lane/tree.h"

/* Reads what the nursery has to say. True if there was anything. */
bool nursery_listen(struct tree *tree, struct party *party);

/* Starts the party again. False if it has no nursery, and must be started the long way. */
bool nursery_start(struct tree *tree, struct party *party);

void nursery_close(struct tree *tree, struct party *party);
