/* The lane's Kafka: one JVM that is both broker and controller. What its files offer each other. */
#pragma once

#include "lane/server.h"
#include "wire/kafka/cluster.h"
#include "wire/kafka/records.h"

struct kafka {
    struct server server;
    struct kafka_cluster cluster;
    char *java, *class_path;
    char *archive; /* Of its classes, in the cache. It may not be there yet. */
    int controller_port, controller_claim;
    int admin;       /* Our own connection to the broker, or -1. */
    bool was_killed; /* The controller's log still names that broker. */
    unsigned changes_tended;
    json_t *topics;  /* As each trial finds them, by name. */
    json_t *offsets; /* Likewise: an OffsetCommit for each group. */
};

/* program.c */
bool kafka_locate(struct kafka *kafka, GError **error);
bool kafka_format(struct kafka *kafka, GError **error); /* New files, and their configuration. */
bool kafka_launch(struct server *server, GError **error);
void kafka_archive_classes(
    struct kafka *kafka); /* Those of the running broker, for later starts. */

/* admin.c: each function takes its request. */
int kafka_log_in(const struct kafka *kafka, int port); /* A connection, or -1. */
void kafka_hang_up(struct kafka *kafka);
json_t *kafka_ask_on(int fd, enum kafka_key key, json_t *request);
/* The answer, whatever errors it holds. */
json_t *kafka_ask(struct kafka *kafka, enum kafka_key key, json_t *request, GError **error);
/* Asks until the broker no longer says "not yet". Any other error but `tolerated` is a failure. */
json_t *kafka_insist(struct kafka *kafka, enum kafka_key key, json_t *request, int tolerated,
                     GError **error);
bool kafka_do(struct kafka *kafka, enum kafka_key key, json_t *request, int tolerated,
              GError **error);
int kafka_error_in(const json_t *answer); /* The first, or 0. */

/* topics.c */
json_t *kafka_list_topics(struct kafka *kafka, GError **error); /* By name; no internal ones. */
json_t *kafka_list_groups(struct kafka *kafka, GError **error); /* Their names. */
/* Takes `configs`, which may be NULL. With 0 partitions it has the broker's usual number. */
bool kafka_create_topic(struct kafka *kafka, const char *name, int partitions, json_t *configs,
                        GError **error);
bool kafka_append(struct kafka *kafka, const char *topic, int partition, struct cursor content,
                  int64_t timestamp_ms, int64_t *offset, GError **error);
/* Visits the committed records from `reading.from_offset` on. Sets `refusal` to a Fetch's error. */
bool kafka_read_partition(struct kafka *kafka, const char *topic, int partition,
                          struct kafka_reading reading, int *refusal, GError **error);

/* publish.c */
json_t *kafka_publish(struct server *server, const struct publish_spec *to, const char *json,
                      GError **error);
bool kafka_republish(struct server *server, json_t *row, GError **error);

/* sessions.c: the coordinators' time-outs, on the services' clock. */
bool kafka_tend(struct server *server, GError **error);
int64_t kafka_longest_jump_us(struct server *server);
void kafka_mourn(struct server *server, int route_port);
bool kafka_resume_sessions(struct kafka *kafka);
bool kafka_end_sessions(struct kafka *kafka, GError **error);

/* state.c */
bool kafka_furnish(struct server *server, GError **error);
bool kafka_save(struct server *server, GError **error);
bool kafka_restore(struct kafka *kafka, GError **error);
