/* Records as ledger rows, and rows as steps. */
#include "wire/kafka/exchange.h"
#include "wire/kafka/records.h"

json_t *kafka_message_id(const struct kafka_partition *partition, int64_t offset)
{
    return json_sprintf("%d:%" G_GINT64_FORMAT, partition->index, offset);
}

/* `content` is for a duplicate of it. */
json_t *kafka_row(const struct kafka_partition *partition, const struct kafka_record *record)
{
    json_t *row = json_pack(
        "{s:s, s:i, s:o, s:o, s:o}", "topic", partition->topic, "partition", partition->index,
        "key", record->key.at ? json_text(record->key.at, record->key.size) : json_null(),
        "headers", kafka_record_headers(record), "content", ledger_bytes(record->content));
    return ledger_set_content(row, "body", record->value, record->value);
}

/* The order of topics in a request changes from run to run. */
static const json_t *leading_row(const json_t *rows)
{
    const json_t *leading = json_array_get(rows, 0);
    for (size_t i = 1; i < json_array_size(rows); i++)
        if (strcmp(kafka_text(json_array_get(rows, i), "topic"), kafka_text(leading, "topic")) < 0)
            leading = json_array_get(rows, i);
    return leading;
}

struct step *kafka_step(enum step_kind kind, const json_t *rows, const char *topic_otherwise)
{
    const json_t *leading = leading_row(rows);
    struct step *step =
        step_new(kind, leading ? kafka_text(leading, "topic") : topic_otherwise, "");
    step->refusable = kind != STEP_DELIVER;
    if (leading) { /* For the step's shape and detail. */
        gsize size;
        g_autofree char *value = ledger_raw(leading, &size);
        step_add_row(step, (struct cursor){value, size}, (struct cursor){0});
    }
    json_decref(step->rows);
    step->rows = json_deep_copy(rows);
    return step;
}

/* Clients retry most errors by themselves, which a cut connection tests already. This one they hand
 * to the program. */
json_t *kafka_refusal(const json_t *request, struct kafka_lists asked, struct kafka_lists answered)
{
    json_t *topics = json_deep_copy(json_object_get(request, asked.topics));
    json_t *answer = json_pack("{s:o?}", answered.topics, topics);
    KAFKA_EACH (topic, answer, answered.topics) {
        KAFKA_EACH (partition, topic, asked.partitions)
            json_object_update_new(partition,
                                   json_pack("{s:i, s:i, s:i, s:i}", "ErrorCode",
                                             KAFKA_UNKNOWN_SERVER_ERROR, "BaseOffset", -1,
                                             "LogAppendTimeMs", -1, "LogStartOffset", -1));
        json_object_set(topic, answered.partitions, json_object_get(topic, asked.partitions));
    }
    return answer;
}
