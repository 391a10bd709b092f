/* A take is how one trial plays the workload. Besides the trials that are reported there are
 * rehearsals: runs without faults, which find out what to play and what to compare. */
#pragma once

#include "trial/state.h"

struct take {
    /* Which messages are played beside the sampled ones: those at the places in "extra", and all up
     * to the place "through". NULL plays every message. */
    const json_t *selection;
    bool shifted;  /* It starts on another day, and with other serial numbers. */
    bool twice;    /* Every message comes again after the workload. */
    json_t *clean; /* The snapshot that the `outcome` check compares with, if it is to. */

    /* These are filled in while it runs. */
    json_t *seed;               /* In the idle run: a snapshot from before the services started. */
    GArray *entry_starts;       /* guint: how long the history was as each entry began. */
    GHashTable *first_in_entry; /* The `n` of the first step of each kind since then. */
    bool sharing;               /* The entry under way leaves its windows to a sampled one. */
};

/* trial.c. The trial stays open, with its error if it had one, for trial_finish() or the next. */
struct trial *trial_play(struct rig *rig, const struct trial_order *order, json_t *housekeeping);
struct trial *trial_play_idle(struct rig *rig, const struct trial_order *order);
struct trial_result *trial_finish(struct trial *trial, GError **error);

/* take.c */
void take_prepare(struct trial *trial); /* After the reset, before the services start. */
void take_clear(struct take *take);
GPtrArray *take_entries(const struct trial *trial); /* struct entry: those that it plays. */
void take_begin_entry(struct trial *trial, const struct entry *entry);
bool take_has_windows(struct trial *trial, const struct history_event *step);
void take_note_sample(const struct trial *trial);

/* snapshot.c: see check/outcome/outcome.h. */
json_t *snapshot_take(struct trial *trial, GError **error);
json_t *snapshot_of_sent(const struct trial *trial);
