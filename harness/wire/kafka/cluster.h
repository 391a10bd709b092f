/* What all the connections to one Kafka know together. A client learns a topic's id on one, fetches
 * on another, and commits on a third. */
#pragma once

#include "wire/kafka/apis.h"

#define KAFKA_HOST "127.0.0.1"
#define KAFKA_USER "crashwindow"

struct kafka_partition {
    char *topic;
    int index;
    int64_t first_fetched; /* The lowest offset that anybody asked for; -1 before that. */
    GTree *delivered;      /* Ledger rows, by offset. */
    json_t *published;     /* The ids of its new records. NULL if nothing was sent to it. */
    json_t *committed;     /* The offset of each group that has one. */
    json_t *readers;       /* The groups that have asked for their offset, or set it. */
};

struct kafka_member {
    char *group;
    char *id;    /* "" while it waits for the broker to name it. */
    int port;    /* Of its route. */
    bool modern; /* It uses ConsumerGroupHeartbeat. */
    int64_t session_us, rebalance_us;
    int64_t expires_us;
};

/* A transactional id, and what its open transaction holds. */
struct kafka_transaction {
    char *id;
    int port; /* Of its producer's route. */
    json_t *rows, *offsets;
    int64_t timeout_us;
    int64_t expires_us; /* INT64_MAX while none is open. */
};

struct kafka_cluster {
    int port;       /* The broker's own, which it advertises. */
    char *password; /* If set, the proxy logs in for each client. */
    int64_t modern_session_us;
    int64_t (*now_us)(const void *clock); /* On the services' clock. */
    const void *clock;
    bool plays_waits; /* Empty fetches are parked. Not during `setup`, when nobody ticks. */
    unsigned changes; /* Counts what could give a fetch something new. */

    /* These start afresh in each trial. */
    json_t *topic_names;     /* By id. */
    GHashTable *partitions;  /* struct kafka_partition */
    GPtrArray *members;      /* struct kafka_member */
    GPtrArray *transactions; /* struct kafka_transaction */
    bool saw_mystery;        /* Something passed that was not understood. */
    bool hides_work;         /* A group of a kind that is not understood may have a backlog. */
};

void kafka_cluster_init(struct kafka_cluster *cluster);
void kafka_cluster_clear(struct kafka_cluster *cluster);
void kafka_cluster_forget(struct kafka_cluster *cluster);

/* The topic of a part of a message, which has its name or its id. */
const char *kafka_topic_of(const struct kafka_cluster *cluster, const json_t *topic);
struct kafka_partition *kafka_partition(struct kafka_cluster *cluster, const char *topic,
                                        int64_t index);

struct kafka_transaction *kafka_transaction(struct kafka_cluster *cluster, const char *id);
void kafka_transaction_end(struct kafka_cluster *cluster, struct kafka_transaction *transaction);

/* The two requests that log a connection in. Each gets an answer. */
enum { KAFKA_LOGIN_ANSWERS = 2 };
void kafka_write_login(const struct kafka_cluster *cluster, GString *output);
