/* One request and its answer, and what each kind of them means. */
#pragma once

#include "wire/kafka/cluster.h"
#include "wire/step.h"

struct kafka_exchange {
    struct kafka_cluster *cluster;
    int port;              /* Of the route. */
    GPtrArray *notes;      /* For the report; may be NULL. */
    GHashTable *positions; /* A fetch session names only the offsets that have changed. */

    struct kafka_call call;
    json_t *request, *answer; /* NULL if not understood. */
    struct step *step;        /* Borrowed: what `asked` returned. */
};

/* All are optional. `answered` is also called, without an answer, if the client wants none. */
struct kafka_meaning {
    struct step *(*asked)(struct kafka_exchange *exchange);    /* The step that it is, if any. */
    struct step *(*answered)(struct kafka_exchange *exchange); /* A delivery, if it is one. */
    json_t *(*refusal)(const struct kafka_exchange *exchange);
};

/* messages.c */
extern const struct kafka_meaning kafka_produce, kafka_fetch, kafka_metadata;
/* Whether the broker would have waited for more, had it been let. */
bool kafka_fetch_is_empty(const json_t *answer);

/* offsets.c */
extern const struct kafka_meaning kafka_offset_commit, kafka_offset_fetch, kafka_txn_offset_commit,
    kafka_end_txn, kafka_init_producer_id;
/* The request's transaction, which this opens if it is not open. */
struct kafka_transaction *kafka_open_transaction(const struct kafka_exchange *exchange);

/* members.c */
extern const struct kafka_meaning kafka_join_group, kafka_sign_of_life, kafka_modern_heartbeat;

/* conversation.c */
void kafka_note_mystery(const struct kafka_exchange *exchange, const char *name);

/* rows.c */
struct kafka_record;
json_t *kafka_message_id(const struct kafka_partition *partition, int64_t offset);
json_t *kafka_row(const struct kafka_partition *partition, const struct kafka_record *record);

/* A step with copies of these rows, named after the first of their topics. */
struct step *kafka_step(enum step_kind kind, const json_t *rows, const char *topic_otherwise);

/* An answer that refuses each partition of the request. */
struct kafka_lists {
    const char *topics, *partitions;
};
json_t *kafka_refusal(const json_t *request, struct kafka_lists asked, struct kafka_lists answered);
