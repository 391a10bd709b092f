/* The state that each trial starts from: topics with their settings and records, and the groups'
 * offsets. It is put back through the running broker, and only for topics that a trial changed. */
#include "lane/kafka/kafka.h"

enum {
    TOPIC_RESOURCE = 2,
    BROKER_RESOURCE = 4,
    UNKNOWN_TYPE = 0,
    SET_FOR_THE_TOPIC = 1,
    TIMEOUT_MS = 30000
};

static void keep_record(const struct kafka_record *record, void *records)
{
    json_array_append_new(
        records, json_pack("{s:I, s:I, s:o}", "offset", (json_int_t)record->offset, "time",
                           (json_int_t)record->timestamp_ms, "content",
                           json_stringn_nocheck(record->content.at, record->content.size)));
}

static json_t *describe(struct kafka *kafka, int resource, const char *name, GError **error)
{
    return kafka_insist(
        kafka, KAFKA_DESCRIBE_CONFIGS,
        json_pack("{s:[{s:i, s:s}]}", "Resources", "ResourceType", resource, "ResourceName", name),
        0, error);
}

static bool save_topic(struct kafka *kafka, const char *name, json_t *topic, GError **error)
{
    g_autoptr(json_t) described = describe(kafka, TOPIC_RESOURCE, name, error);
    if (!described)
        return false;
    json_object_update_new(topic, json_pack("{s:[], s:[]}", "configs", "records"));
    KAFKA_EACH (result, described, "Results")
        KAFKA_EACH (config, result, "Configs")
            if (kafka_number(config, "ConfigSource") == SET_FOR_THE_TOPIC)
                json_array_append(json_object_get(topic, "configs"), config);
    KAFKA_EACH (partition, topic, "Partitions") {
        json_t *records = json_array();
        json_array_append_new(json_object_get(topic, "records"), records);
        int refusal;
        if (!kafka_read_partition(kafka, name, (int)partition_index,
                                  (struct kafka_reading){.visit = keep_record, records}, &refusal,
                                  error))
            return false;
        if (refusal != 0)
            return FAIL(error,
                        "kafka: \"%s\" cannot be read from offset 0 after `setup` (error %d)", name,
                        refusal);
    }
    return true;
}

/* Transaction markers and aborted records are not put back, so offsets close up. */
static void renumber(const struct kafka *kafka, const char *topic, json_t *partition)
{
    const json_t *records =
        json_array_get(json_object_get(json_object_get(kafka->topics, topic), "records"),
                       (size_t)kafka_number(partition, "PartitionIndex"));
    size_t passed = 0;
    while (passed < json_array_size(records) &&
           kafka_number(json_array_get(records, passed), "offset") <
               kafka_number(partition, "CommittedOffset"))
        passed++;
    json_object_update_new(partition,
                           json_pack("{s:I, s:i, s:O}", "CommittedOffset", (json_int_t)passed,
                                     "CommittedLeaderEpoch", -1, "CommittedMetadata",
                                     json_object_get(partition, "Metadata")));
}

static bool save_offsets(struct kafka *kafka, GError **error)
{
    g_autoptr(json_t) groups = kafka_list_groups(kafka, error);
    kafka->offsets = json_array();
    size_t index;
    json_t *group;
    json_array_foreach (groups, index, group) {
        json_t *commit =
            kafka_insist(kafka, KAFKA_OFFSET_FETCH, json_pack("{s:O}", "GroupId", group), 0, error);
        if (json_array_append_new(kafka->offsets, commit) != 0)
            return false;
        json_object_update_new(
            commit, json_pack("{s:O, s:i}", "GroupId", group, "GenerationIdOrMemberEpoch", -1));
        KAFKA_EACH (topic, commit, "Topics")
            KAFKA_EACH (partition, topic, "Partitions")
                renumber(kafka, kafka_text(topic, "Name"), partition);
    }
    return groups != NULL;
}

/* Those of the workload come after `setup`, which may make them in its own way, but before the
 * services: a consumer that finds no topic may not ask again for minutes. */
static bool create_topics(struct kafka *kafka, bool declared, GError **error)
{
    EACH (struct topic_spec, topic, kafka->server.spec->topics)
        if ((topic->partitions > 0) == declared &&
            !kafka_create_topic(kafka, topic->name, (int)topic->partitions, NULL, error))
            return false;
    return true;
}

/* Kafka itself ignores a setting that is misspelt. */
static bool check_settings(struct kafka *kafka, GError **error)
{
    const GPtrArray *settings = kafka->server.spec->settings;
    if (settings->len == 0)
        return true;
    g_autoptr(json_t) described = describe(kafka, BROKER_RESOURCE, "1", error);
    KAFKA_EACH (result, described, "Results")
        KAFKA_EACH (config, result, "Configs")
            EACH (struct pair, setting, settings)
                if (g_str_equal(setting->name, kafka_text(config, "Name")) &&
                    kafka_number(config, "ConfigType") == UNKNOWN_TYPE)
                    return FAIL(error, "kafka has no setting \"%s\"", setting->name);
    return described != NULL;
}

bool kafka_furnish(struct server *server, GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    if (!check_settings(kafka, error) || !create_topics(kafka, true, error))
        return false;
    kafka_archive_classes(kafka);
    return true;
}

bool kafka_save(struct server *server, GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    if (!kafka_end_sessions(kafka, error) || !create_topics(kafka, false, error) ||
        !(kafka->topics = kafka_list_topics(kafka, error)))
        return false;
    const char *name;
    json_t *topic;
    json_object_foreach (kafka->topics, name, topic) {
        if (!save_topic(kafka, name, topic, error))
            return false;
        json_object_del(topic, "TopicId"); /* The first trial gets a copy, like every other. */
    }
    kafka->cluster.plays_waits = true;
    return save_offsets(kafka, error);
}

static bool is_unchanged(struct kafka *kafka, const char *name, const json_t *found)
{
    const json_t *saved = json_object_get(kafka->topics, name);
    bool same = !kafka->cluster.saw_mystery &&
                g_str_equal(kafka_text(saved, "TopicId"), kafka_text(found, "TopicId"));
    KAFKA_EACH (partition, found, "Partitions")
        same &= !kafka_partition(&kafka->cluster, name, (int64_t)partition_index)->published;
    return same;
}

/* The broker hears of it after the controller has answered, and then drops the offsets too. */
static json_t *await_deletion(struct kafka *kafka, const json_t *names, GError **error)
{
    int64_t give_up_us = g_get_monotonic_time() + TIMEOUT_MS * MILLISECOND_US;
    while (lane_goes_on(kafka->server.lane, error)) {
        lane_await_quiet(kafka->server.lane, SECOND_US);
        g_autoptr(json_t) found = kafka_list_topics(kafka, error);
        bool lingers = false;
        for (size_t i = 0; i < json_array_size(names); i++)
            lingers |= json_object_get(found, json_string_value(json_array_get(names, i))) != NULL;
        if (!lingers)
            return g_steal_pointer(&found);
        if (g_get_monotonic_time() > give_up_us) {
            party_blame(&kafka->server.party, error, "kafka did not delete its topics");
            break;
        }
    }
    return NULL;
}

/* Gives the topics that are left. */
static json_t *delete_changed_topics(struct kafka *kafka, GError **error)
{
    g_autoptr(json_t) found = kafka_list_topics(kafka, error);
    g_autoptr(json_t) changed = json_array();
    const char *name;
    json_t *topic;
    json_object_foreach (found, name, topic)
        if (!is_unchanged(kafka, name, topic))
            json_array_append_new(changed, json_string(name));
    if (json_array_size(changed) == 0)
        return g_steal_pointer(&found);
    if (!kafka_do(kafka, KAFKA_DELETE_TOPICS,
                  json_pack("{s:O, s:i}", "TopicNames", changed, "TimeoutMs", TIMEOUT_MS),
                  KAFKA_UNKNOWN_TOPIC, error))
        return NULL;
    return await_deletion(kafka, changed, error);
}

static bool restore_topic(struct kafka *kafka, const char *name, json_t *topic, GError **error)
{
    if (!kafka_create_topic(kafka, name, (int)json_array_size(json_object_get(topic, "records")),
                            json_incref(json_object_get(topic, "configs")), error))
        return false;
    KAFKA_EACH (records, topic, "records")
        for (size_t i = 0; i < json_array_size(records); i++) {
            const json_t *record = json_array_get(records, i);
            if (!kafka_append(kafka, name, (int)records_index, kafka_bytes(record, "content"),
                              kafka_number(record, "time"), &(int64_t){0}, error))
                return false;
        }
    return true;
}

static bool restore_topics(struct kafka *kafka, GError **error)
{
    g_autoptr(json_t) left = delete_changed_topics(kafka, error);
    const char *name;
    json_t *topic;
    json_object_foreach (kafka->topics, name, topic)
        if (left && !json_object_get(left, name) && !restore_topic(kafka, name, topic, error))
            return false;
    g_autoptr(json_t) made = left ? kafka_list_topics(kafka, error) : NULL;
    json_object_foreach (made, name, topic)
        json_object_set(json_object_get(kafka->topics, name), "TopicId",
                        json_object_get(topic, "TopicId"));
    return made != NULL;
}

static bool restore_offsets(struct kafka *kafka, GError **error)
{
    size_t index;
    json_t *commit;
    json_array_foreach (kafka->offsets, index, commit) {
        if (!kafka_do(kafka, KAFKA_OFFSET_COMMIT, json_incref(commit), 0, error))
            return false;
        KAFKA_EACH (topic, commit, "Topics")
            KAFKA_EACH (part, topic, "Partitions")
                json_object_set(kafka_partition(&kafka->cluster, kafka_text(topic, "Name"),
                                                kafka_number(part, "PartitionIndex"))
                                    ->committed,
                                kafka_text(commit, "GroupId"),
                                json_object_get(part, "CommittedOffset"));
    }
    return true;
}

bool kafka_restore(struct kafka *kafka, GError **error)
{
    enum { GROUP_ID_NOT_FOUND = 69 };
    json_t *groups = kafka_end_sessions(kafka, error) ? kafka_list_groups(kafka, error) : NULL;
    if (!groups ||
        !kafka_do(kafka, KAFKA_DELETE_GROUPS, json_pack("{s:o}", "GroupsNames", groups),
                  GROUP_ID_NOT_FOUND, error) ||
        !restore_topics(kafka, error))
        return false;
    kafka_cluster_forget(&kafka->cluster);
    return restore_offsets(kafka, error);
}
