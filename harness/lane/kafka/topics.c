/* Topics and their records, through the harness's own connection. */
#include "lane/kafka/kafka.h"

enum { TIMEOUT_MS = 30000, FETCH_BYTES = 8 * 1024 * 1024, READ_COMMITTED = 1, ALL_REPLICAS = -1 };

json_t *kafka_list_topics(struct kafka *kafka, GError **error)
{
    g_autoptr(json_t) answer = kafka_insist(kafka, KAFKA_METADATA, json_object(), 0, error);
    json_t *topics = answer ? json_object() : NULL;
    KAFKA_EACH (topic, answer, "Topics")
        if (!kafka_number(topic, "IsInternal"))
            json_object_set(topics, kafka_text(topic, "Name"), topic);
    return topics;
}

json_t *kafka_list_groups(struct kafka *kafka, GError **error)
{
    g_autoptr(json_t) answer = kafka_insist(kafka, KAFKA_LIST_GROUPS, json_object(), 0, error);
    json_t *names = answer ? json_array() : NULL;
    KAFKA_EACH (group, answer, "Groups")
        json_array_append(names, json_object_get(group, "GroupId"));
    return names;
}

static json_t *fetch_request(const char *topic, int partition, int64_t offset)
{
    return json_pack("{s:i, s:i, s:i, s:i, s:[{s:s, s:[{s:i, s:i, s:I, s:i}]}]}", "ReplicaId", -1,
                     "MaxBytes", FETCH_BYTES, "IsolationLevel", READ_COMMITTED, "SessionEpoch", -1,
                     "Topics", "Topic", topic, "Partitions", "Partition", partition,
                     "CurrentLeaderEpoch", -1, "FetchOffset", (json_int_t)offset,
                     "PartitionMaxBytes", FETCH_BYTES);
}

static const json_t *first_of(const json_t *message, const char *list)
{
    return json_array_get(json_object_get(message, list), 0);
}

/* The controller answers before the broker has heard of the topic, so a fetch waits for that. */
bool kafka_create_topic(struct kafka *kafka, const char *name, int partitions, json_t *configs,
                        GError **error)
{
    json_t *request = json_pack("{s:[{s:s, s:i, s:i, s:o*}], s:i}", "Topics", "Name", name,
                                "NumPartitions", partitions ? partitions : -1, "ReplicationFactor",
                                1, "Configs", configs, "timeoutMs", TIMEOUT_MS);
    enum { OFFSET_OUT_OF_RANGE = 1 };
    if (kafka_do(kafka, KAFKA_CREATE_TOPICS, request, KAFKA_TOPIC_ALREADY_EXISTS, error) &&
        kafka_do(kafka, KAFKA_FETCH, fetch_request(name, 0, 0), OFFSET_OUT_OF_RANGE, error))
        return true;
    g_prefix_error(error, "making the topic \"%s\": ", name);
    return false;
}

bool kafka_append(struct kafka *kafka, const char *topic, int partition, struct cursor content,
                  int64_t timestamp_ms, int64_t *offset, GError **error)
{
    json_t *request =
        json_pack("{s:i, s:i, s:[{s:s, s:[{s:i, s:o}]}]}", "Acks", ALL_REPLICAS, "TimeoutMs",
                  TIMEOUT_MS, "TopicData", "Name", topic, "PartitionData", "Index", partition,
                  "Records", kafka_batch(content, timestamp_ms));
    g_autoptr(json_t) answer = kafka_insist(kafka, KAFKA_PRODUCE, request, 0, error);
    *offset =
        kafka_number(first_of(first_of(answer, "Responses"), "PartitionResponses"), "BaseOffset");
    kafka->cluster.changes++;
    return answer != NULL;
}

bool kafka_read_partition(struct kafka *kafka, const char *topic, int partition,
                          struct kafka_reading reading, int *refusal, GError **error)
{
    for (;; reading.from_offset = reading.next_offset) {
        g_autoptr(json_t) answer = kafka_ask(
            kafka, KAFKA_FETCH, fetch_request(topic, partition, reading.from_offset), error);
        const json_t *data = first_of(first_of(answer, "Responses"), "Partitions");
        reading.aborted = json_object_get(data, "AbortedTransactions");
        reading.next_offset = reading.from_offset;
        kafka_read_records(kafka_bytes(data, "Records"), &reading);
        *refusal = kafka_error_in(answer);
        if (reading.next_offset <= reading.from_offset ||
            reading.next_offset >= kafka_number(data, "LastStableOffset"))
            return answer != NULL;
    }
}
