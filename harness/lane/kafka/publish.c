/* The workload's messages, and duplicates of any. */
#include "lane/kafka/kafka.h"
#include "wire/kafka/exchange.h"

/* The Java client's hash, so that a key goes where most producers would send it. */
static uint32_t murmur2(const char *key)
{
    const uint32_t factor = 0x5bd1e995;
    size_t left = strlen(key);
    uint32_t hash = 0x9747b28c ^ (uint32_t)left, word;
    for (; left >= sizeof word; left -= sizeof word, key += sizeof word) {
        memcpy(&word, key, sizeof word);
        word = GUINT32_FROM_LE(word) * factor;
        hash = hash * factor ^ (word ^ word >> 24) * factor;
    }
    word = 0;
    memcpy(&word, key, left);
    if (left > 0)
        hash = (hash ^ GUINT32_FROM_LE(word)) * factor;
    hash = (hash ^ hash >> 13) * factor;
    return (hash ^ hash >> 15) & INT32_MAX;
}

bool kafka_republish(struct server *server, json_t *row, GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    struct kafka_partition *partition =
        kafka_partition(&kafka->cluster, kafka_text(row, "topic"), kafka_number(row, "partition"));
    if (!partition->published)
        partition->published = json_object();
    gsize size;
    g_autofree char *content = (char *)g_base64_decode(kafka_text(row, "content"), &size);
    int64_t offset;
    if (!kafka_append(kafka, partition->topic, partition->index, (struct cursor){content, size},
                      clock_wall_us(&server->lane->clock) / MILLISECOND_US, &offset, error))
        return false;
    json_object_set_new(row, "id", kafka_message_id(partition, offset));
    return true;
}

json_t *kafka_publish(struct server *server, const struct publish_spec *to, const char *json,
                      GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    g_autoptr(json_t) topics = kafka_list_topics(kafka, error);
    size_t count =
        json_array_size(json_object_get(json_object_get(topics, to->topic), "Partitions"));
    if (count == 0) {
        if (topics)
            (void)FAIL(error, "kafka: the topic \"%s\" has been deleted", to->topic);
        return NULL;
    }
    g_autoptr(json_t) headers = json_object();
    if (to->headers)
        EACH (struct pair, header, to->headers)
            json_object_set_new(headers, header->name, json_string(header->value));
    g_autoptr(GString) content =
        kafka_record_content(to->key, (struct cursor){json, strlen(json)}, headers);
    struct kafka_record record = {.content = {content->str, content->len}};
    kafka_record_open(&record);
    g_autoptr(json_t) row =
        kafka_row(kafka_partition(&kafka->cluster, to->topic,
                                  to->key ? (int64_t)(murmur2(to->key) % count) : 0),
                  &record);
    return kafka_republish(server, row, error) ? g_steal_pointer(&row) : NULL;
}
