/* A sighting is a trial that failed. A cause gathers the sightings in which one check found one
 * kind of violation after a last fault in one service, so that a bug is told once, not thirty
 * times. Causes are a view: group again after a replay has changed a sighting. */
#pragma once

#include "model/result.h"

enum standing {
    STANDING_UNCONFIRMED,
    STANDING_REPRODUCED, /* It failed again under the careful clock. */
    STANDING_RACE,       /* It did not, and the clock is not to blame. */
    STANDING_DROPPED,    /* Only the coarse clock made it fail. */
};

struct sighting {
    unsigned number; /* Of its trial, from 1. */
    enum standing standing;
    struct trial_result *trial;  /* The run of its schedule that is believed. */
    struct trial_result *shrunk; /* A run with fewer faults that fails alike, or NULL. */
    struct schedule *struck;     /* The faults that struck in the run that is shown. */
    bool outlined;               /* `trial` is borrowed, and only an outline that many share. */
};

/* These take the trial. */
struct sighting *sighting_new(struct trial_result *trial, unsigned number);
void sighting_believe(struct sighting *sighting, struct trial_result *trial);
void sighting_shrink_to(struct sighting *sighting, struct trial_result *trial);
void sighting_free(struct sighting *sighting);

/* Puts an outline, which must outlive the sighting, in place of a trial that the caller took. */
void sighting_outline(struct sighting *sighting, struct trial_result *outline);

const struct trial_result *sighting_shown(const struct sighting *sighting);

/* The same for findings of one cause. */
char *cause_key(const struct schedule *struck, const struct finding *finding);

/* Below zero if `a` is easier to follow than `b`. */
int schedules_compare_simplicity(const struct schedule *a, const struct schedule *b);

struct cause {
    const struct finding *like; /* One of its findings, for the check and the kind. */
    GPtrArray *sightings;       /* Borrowed; the simplest schedule first. */
    unsigned first_trial;
};

/* Returns struct cause, in order of first sighting. `sightings` is in order of number. */
GPtrArray *causes_group(const GPtrArray *sightings);

/* The sighting to replay next, or NULL if the cause is settled. */
struct sighting *cause_next_to_confirm(const struct cause *cause);

/* The simplest reproduced sighting, else the simplest race, else NULL. */
const struct sighting *cause_representative(const struct cause *cause);

/* The trial's finding with the check and the kind of `like`, or NULL. */
const struct finding *trial_finding_like(const struct trial_result *trial,
                                         const struct finding *like);
