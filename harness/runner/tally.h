/* The tally turns a stream of trials into a scenario's result. A trial that passed is counted and
 * forgotten. One that failed is kept as a sighting, and counted only at the end, since a replay
 * may overrule it. */
#pragma once

#include "explore/cause.h"

struct tally {
    struct scenario_result *result;
    GPtrArray *sightings;  /* struct sighting */
    GHashTable *stories;   /* A cause's key to how many of its sightings have kept their history. */
    GHashTable *outlines;  /* What is kept of the others, by its JSON. */
    GHashTable *reasons;   /* Those of the trials' reasons that were told. */
    unsigned more_reasons; /* And how many were not. */
    bool sums_clean_run;
};

struct tally tally_new(struct scenario_result *result, bool sums_clean_run);
void tally_clear(struct tally *tally);

/* Takes the trial. Returns its sighting if it failed. */
struct sighting *tally_add(struct tally *tally, struct trial_result *trial, const char *rank);

/* Counts the sightings, and reports their causes: as violations if confirmed, else as reasons. */
void tally_finish(struct tally *tally);

struct trial_result *trial_result_copy(const struct trial_result *trial);
