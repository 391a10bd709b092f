/* Tells a consumer's records of its own deliveries from their effects.
 *
 * An attempt counter and a doubled balance both grow when a message comes again, so no run can tell
 * them apart. A name alone cannot either: `deliveries` may be parcels. So each rule here asks for a
 * telling name and for a structure that fits it. Whatever is in doubt is compared. */
#pragma once

#include "model/common.h"

/* What the messages held. */
typedef struct contents {
    GHashTable *ids;    /* Of the messages themselves. */
    GHashTable *names;  /* Of their members. */
    GHashTable *values; /* All but their ids and kinds. */
} Contents;

struct contents contents_of(const json_t *sent);
void contents_clear(struct contents *contents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

/* A table as the clean run left it. */
struct subject {
    const char *name;
    json_t *fields;      /* fields_of_table() */
    bool gained_rows;    /* It has more than with no message. */
    bool acts_elsewhere; /* The messages have a real effect in another table, or a sink. */
    const struct contents *contents;
};

bool is_named_like_an_inbox(const char *table);
bool is_named_like_a_log(const char *table);
bool is_named_like_an_error_log(const char *table);

/* For a topic: it takes the consumer's retries and its news of itself. */
bool is_named_like_a_side_channel(const char *topic);

/* The paths by which the receivers of these publishes can tell a repeat. Empty if they cannot. */
json_t *ids_of_publishes(const struct subject *topic);

/* It is an inbox; or it has the messages' ids, and no column with their data. */
bool only_records_deliveries(const struct subject *table);

/* Adds to `masks` the fields that count or describe tries. */
void mask_bookkeeping(const struct subject *table, json_t *masks);
