/* A Produce is a publish, and a Fetch that brings records is a delivery. */
#include "wire/kafka/exchange.h"
#include "wire/kafka/records.h"

struct collection {
    struct kafka_partition *partition;
    json_t *rows;
};

static void collect(const struct kafka_exchange *exchange, const json_t *data,
                    struct kafka_reading reading)
{
    if (!kafka_read_records(kafka_bytes(data, "Records"), &reading))
        kafka_note_mystery(exchange, "a record batch");
}

static void add_published(const struct kafka_record *record, void *context)
{
    struct collection *collection = context;
    json_array_append_new(collection->rows, kafka_row(collection->partition, record));
}

static json_t *published_rows(const struct kafka_exchange *exchange)
{
    json_t *rows = json_array();
    KAFKA_EACH (topic, exchange->request, "TopicData")
        KAFKA_EACH (data, topic, "PartitionData") {
            struct collection collection = {
                kafka_partition(exchange->cluster, kafka_topic_of(exchange->cluster, topic),
                                kafka_number(data, "Index")),
                rows};
            if (!collection.partition->published)
                collection.partition->published = json_object();
            collect(exchange, data,
                    (struct kafka_reading){INT64_MIN, .visit = add_published, &collection});
        }
    return rows;
}

/* What a transaction sends is published when that commits. */
static struct step *ask_produce(struct kafka_exchange *exchange)
{
    g_autoptr(json_t) rows = published_rows(exchange);
    if (*kafka_text(exchange->request, "TransactionalId"))
        return NULL;
    const json_t *first = json_array_get(json_object_get(exchange->request, "TopicData"), 0);
    struct step *step = kafka_step(STEP_PUBLISH, rows, kafka_topic_of(exchange->cluster, first));
    step->refusable = kafka_number(exchange->request, "Acks") != 0;
    return step;
}

/* An idempotent producer's retry is told the offsets that its records have already. */
static bool number_rows(json_t *rows, struct kafka_partition *partition, const json_t *result)
{
    bool accepted = kafka_number(result, "ErrorCode") == 0, any = false;
    uint64_t offset = (uint64_t)kafka_number(result, "BaseOffset");
    size_t index;
    json_t *row;
    json_array_foreach (rows, index, row) {
        if (kafka_number(row, "partition") != partition->index ||
            !g_str_equal(kafka_text(row, "topic"), partition->topic))
            continue;
        json_object_set_new(row, "id", kafka_message_id(partition, (int64_t)offset++));
        bool is_new = accepted && !json_object_get(partition->published, kafka_text(row, "id"));
        if (is_new)
            json_object_set_new(partition->published, kafka_text(row, "id"), json_true());
        else
            json_object_set_new(row, ROW_DID_NOTHING, json_true());
        any |= is_new;
    }
    return any || (accepted && json_array_size(rows) == 0);
}

static struct step *take_produce(struct kafka_exchange *exchange)
{
    struct kafka_cluster *cluster = exchange->cluster;
    cluster->changes++;
    if (!exchange->answer)
        return NULL;
    g_autoptr(json_t) rows =
        exchange->step ? json_incref(exchange->step->rows) : published_rows(exchange);
    bool any = false;
    KAFKA_EACH (topic, exchange->answer, "Responses")
        KAFKA_EACH (result, topic, "PartitionResponses")
            any |= number_rows(rows,
                               kafka_partition(cluster, kafka_topic_of(cluster, topic),
                                               kafka_number(result, "Index")),
                               result);
    if (exchange->step)
        exchange->step->did_nothing = !any;
    for (size_t i = 0; !exchange->step && i < json_array_size(rows); i++)
        if (!json_object_get(json_array_get(rows, i), ROW_DID_NOTHING))
            json_array_append(kafka_open_transaction(exchange)->rows, json_array_get(rows, i));
    return NULL;
}

static json_t *refuse_produce(const struct kafka_exchange *exchange)
{
    return kafka_refusal(exchange->request, (struct kafka_lists){"TopicData", "PartitionData"},
                         (struct kafka_lists){"Responses", "PartitionResponses"});
}

const struct kafka_meaning kafka_produce = {ask_produce, take_produce, refuse_produce};

static char *position_name(const struct kafka_partition *partition)
{
    return g_strdup_printf("%d %s", partition->index, partition->topic);
}

static struct step *ask_fetch(struct kafka_exchange *exchange)
{
    KAFKA_EACH (topic, exchange->request, "Topics")
        KAFKA_EACH (wanted, topic, "Partitions") {
            struct kafka_partition *partition =
                kafka_partition(exchange->cluster, kafka_topic_of(exchange->cluster, topic),
                                kafka_number(wanted, "Partition"));
            int64_t offset = kafka_number(wanted, "FetchOffset");
            if (partition->first_fetched < 0 || offset < partition->first_fetched)
                partition->first_fetched = offset;
            g_hash_table_insert(exchange->positions, position_name(partition),
                                g_memdup2(&offset, sizeof offset));
        }
    return NULL;
}

static void add_delivered(const struct kafka_record *record, void *context)
{
    struct collection *collection = context;
    json_t *row = kafka_row(collection->partition, record);
    json_object_set_new(row, "id", kafka_message_id(collection->partition, record->offset));
    json_array_append(collection->rows, row);
    g_tree_insert(collection->partition->delivered,
                  g_memdup2(&record->offset, sizeof record->offset), row);
}

static struct step *take_fetch(struct kafka_exchange *exchange)
{
    struct kafka_cluster *cluster = exchange->cluster;
    g_autoptr(json_t) rows = json_array();
    KAFKA_EACH (topic, exchange->answer, "Responses")
        KAFKA_EACH (data, topic, "Partitions") {
            struct collection collection = {kafka_partition(cluster, kafka_topic_of(cluster, topic),
                                                            kafka_number(data, "PartitionIndex")),
                                            rows};
            g_autofree char *name = position_name(collection.partition);
            const int64_t *position = g_hash_table_lookup(exchange->positions, name);
            collect(exchange, data,
                    (struct kafka_reading){position ? *position : 0,
                                           json_object_get(data, "AbortedTransactions"),
                                           .visit = add_delivered, &collection});
        }
    return json_array_size(rows) > 0 ? kafka_step(STEP_DELIVER, rows, "") : NULL;
}

bool kafka_fetch_is_empty(const json_t *answer)
{
    KAFKA_EACH (topic, answer, "Responses")
        KAFKA_EACH (data, topic, "Partitions")
            if (kafka_number(data, "ErrorCode") != 0 || kafka_bytes(data, "Records").size > 0)
                return false;
    return answer && kafka_number(answer, "ErrorCode") == 0;
}

const struct kafka_meaning kafka_fetch = {.asked = ask_fetch, .answered = take_fetch};

/* Every answer that gives a topic's id beside its name has this form. */
static struct step *take_topic_ids(struct kafka_exchange *exchange)
{
    KAFKA_EACH (topic, exchange->answer, "Topics")
        if (*kafka_text(topic, "TopicId") && kafka_number(topic, "ErrorCode") == 0)
            json_object_set(exchange->cluster->topic_names, kafka_text(topic, "TopicId"),
                            json_object_get(topic, "Name"));
    return NULL;
}

const struct kafka_meaning kafka_metadata = {.answered = take_topic_ids};
