/* A rank is a job's place in the search. It is text that sorts by depth, tier, turn, generation and
 * then the rank of the trial that offered it. Nothing in it depends on which other jobs exist, so
 * the trials of all shards sort into the order of one whole search. The clean run's is empty. */
#pragma once

#include "model/common.h"

char *rank_new(unsigned depth, unsigned tier, unsigned turn, const char *parent);

/* Turns count up through what one trial offers, so that trials take turns. */
char *rank_next_turn(const char *rank);

/* Of a retry or a variant that a job's result calls for: after all others of its turn. */
char *rank_next_generation(const char *rank);

unsigned rank_depth(const char *rank);
