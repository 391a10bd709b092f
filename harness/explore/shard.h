/* A shard is one of N runs that divide a search. A schedule belongs to the shard that its first
 * fault hashes to. Deeper schedules are known only from the trials before them, so this way each is
 * found and tried by one shard, even if the program runs differently on each machine. */
#pragma once

#include "model/common.h"

/* Reads "I/N". Shard 0 is another name for shard N, so that an index may count from 0 or from 1.
 * The only shard of one is a whole run, which has no shards. */
bool shard_parse(const char *text, unsigned *shard, unsigned *shards, GError **error);

/* Whether this shard tries the schedules that start with `fault`, or with its `abandon` variant. */
bool shard_owns(unsigned shard, unsigned shards, const char *scenario, const char *fault);

/* All shards make the clean run, but only one adds it to its sums. */
bool shard_counts_clean_run(unsigned shard, unsigned shards);
