/* Kafka's requests and answers, as far as the harness reads or sends them. */
#pragma once

#include "wire/kafka/codec.h"

enum kafka_key {
    KAFKA_PRODUCE = 0,
    KAFKA_FETCH = 1,
    KAFKA_METADATA = 3,
    KAFKA_OFFSET_COMMIT = 8,
    KAFKA_OFFSET_FETCH = 9,
    KAFKA_FIND_COORDINATOR = 10,
    KAFKA_JOIN_GROUP = 11,
    KAFKA_HEARTBEAT = 12,
    KAFKA_LEAVE_GROUP = 13,
    KAFKA_SYNC_GROUP = 14,
    KAFKA_DESCRIBE_GROUPS = 15,
    KAFKA_LIST_GROUPS = 16,
    KAFKA_SASL_HANDSHAKE = 17,
    KAFKA_API_VERSIONS = 18,
    KAFKA_CREATE_TOPICS = 19,
    KAFKA_DELETE_TOPICS = 20,
    KAFKA_INIT_PRODUCER_ID = 22,
    KAFKA_END_TXN = 26,
    KAFKA_TXN_OFFSET_COMMIT = 28,
    KAFKA_DESCRIBE_CONFIGS = 32,
    KAFKA_SASL_AUTHENTICATE = 36,
    KAFKA_DELETE_GROUPS = 42,
    KAFKA_UNREGISTER_BROKER = 64,
    KAFKA_CONSUMER_GROUP_HEARTBEAT = 68,
    KAFKA_SHARE_FETCH = 78,
};

enum kafka_error {
    KAFKA_UNKNOWN_SERVER_ERROR = -1,
    KAFKA_UNKNOWN_TOPIC = 3,
    KAFKA_UNKNOWN_MEMBER_ID = 25,
    KAFKA_TOPIC_ALREADY_EXISTS = 36,
    KAFKA_MEMBER_ID_REQUIRED = 79,
};

struct kafka_api {
    const char *name;
    int key;
    int last_version, first_flexible;
    const char *request, *response; /* Layouts. NULL: it is known to need no reading. */
};

extern const struct kafka_api kafka_apis[]; /* A NULL name ends them. */

const struct kafka_api *kafka_api(int key); /* NULL if it is not understood. */
const char *kafka_api_name(int key);        /* NULL if not even that is known. */

/* One request, and the answer to it. Frames include their size. */
struct kafka_call {
    int key, version;
    int32_t correlation;
};

enum { KAFKA_SIZE_BYTES = 4 };

/* False if the frame is too short to be a request. */
bool kafka_read_call(struct cursor frame, struct kafka_call *call);

/* NULL if the call has no layout at its version, or the frame does not fit it. `body`, if given, is
 * told where in the frame the message begins. */
json_t *kafka_read_request(struct kafka_call call, struct cursor frame, size_t *body);
json_t *kafka_read_answer(struct kafka_call call, struct cursor frame, size_t *body);

void kafka_write_request(struct kafka_call call, const json_t *request, GString *output);
void kafka_write_answer(struct kafka_call call, const json_t *answer, GString *output);
