/* An offset commit acknowledges the delivered records that it passes. A transaction is one step, at
 * its commit, with all that it sent and acknowledged. */
#include "wire/kafka/exchange.h"

static struct kafka_partition *partition_of(const struct kafka_exchange *exchange,
                                            const json_t *topic, const json_t *part)
{
    return kafka_partition(exchange->cluster, kafka_topic_of(exchange->cluster, topic),
                           kafka_number(part, "PartitionIndex"));
}

/* False if the commit changes nothing, as most of an auto-committing client's do. */
static bool add_acknowledged(json_t *rows, const struct kafka_partition *partition,
                             const char *group, int64_t offset)
{
    const json_t *committed = json_object_get(partition->committed, group);
    int64_t from = json_integer_value(committed);
    size_t before = json_array_size(rows);
    for (GTreeNode *node = g_tree_lower_bound(partition->delivered, &from);
         node && *(int64_t *)g_tree_node_key(node) < offset; node = g_tree_node_next(node)) {
        json_t *row = json_copy(g_tree_node_value(node));
        json_object_set_new(row, "event", json_string(step_kind_names[STEP_ACK]));
        json_array_append_new(rows, row);
    }
    return json_array_size(rows) > before || (committed && from != offset);
}

static struct step *ask_commit(struct kafka_exchange *exchange)
{
    const char *group = kafka_text(exchange->request, "GroupId"), *moved = NULL;
    g_autoptr(json_t) rows = json_array();
    KAFKA_EACH (topic, exchange->request, "Topics")
        KAFKA_EACH (part, topic, "Partitions") {
            struct kafka_partition *partition = partition_of(exchange, topic, part);
            if (add_acknowledged(rows, partition, group, kafka_number(part, "CommittedOffset")))
                moved = partition->topic;
        }
    return moved ? kafka_step(STEP_ACK, rows, moved) : NULL;
}

static bool was_accepted(const struct kafka_exchange *exchange,
                         const struct kafka_partition *partition)
{
    KAFKA_EACH (topic, exchange->answer, "Topics")
        KAFKA_EACH (part, topic, "Partitions")
            if (partition_of(exchange, topic, part) == partition)
                return kafka_number(part, "ErrorCode") == 0;
    return false;
}

static void commit(struct kafka_partition *partition, const char *group, int64_t offset)
{
    json_object_set_new_nocheck(partition->committed, group, json_integer(offset));
    json_object_set_new_nocheck(partition->readers, group, json_true());
}

static struct step *take_commit(struct kafka_exchange *exchange)
{
    bool any = false;
    KAFKA_EACH (topic, exchange->request, "Topics")
        KAFKA_EACH (part, topic, "Partitions") {
            struct kafka_partition *partition = partition_of(exchange, topic, part);
            if (!was_accepted(exchange, partition))
                continue;
            commit(partition, kafka_text(exchange->request, "GroupId"),
                   kafka_number(part, "CommittedOffset"));
            any = true;
        }
    if (!exchange->step)
        return NULL;
    exchange->step->did_nothing = !any;
    size_t index;
    json_t *row;
    json_array_foreach (exchange->step->rows, index, row)
        if (!was_accepted(exchange, kafka_partition(exchange->cluster, kafka_text(row, "topic"),
                                                    kafka_number(row, "partition"))))
            json_object_set_new(row, ROW_DID_NOTHING, json_true());
    return NULL;
}

static json_t *refuse_commit(const struct kafka_exchange *exchange)
{
    static const struct kafka_lists lists = {"Topics", "Partitions"};
    return kafka_refusal(exchange->request, lists, lists);
}

const struct kafka_meaning kafka_offset_commit = {ask_commit, take_commit, refuse_commit};

static void note_reader(const struct kafka_exchange *exchange, const json_t *group)
{
    KAFKA_EACH (topic, group, "Topics")
        KAFKA_EACH (index, topic, "PartitionIndexes")
            json_object_set_new_nocheck(kafka_partition(exchange->cluster,
                                                        kafka_topic_of(exchange->cluster, topic),
                                                        json_integer_value(index))
                                            ->readers,
                                        kafka_text(group, "GroupId"), json_true());
}

/* A member asks where to begin for each partition that it is given, whichever protocol gave it. */
static struct step *ask_offsets(struct kafka_exchange *exchange)
{
    note_reader(exchange, exchange->request);
    KAFKA_EACH (group, exchange->request, "Groups")
        note_reader(exchange, group);
    return NULL;
}

const struct kafka_meaning kafka_offset_fetch = {.asked = ask_offsets};

static struct kafka_transaction *transaction_of(const struct kafka_exchange *exchange)
{
    return kafka_transaction(exchange->cluster, kafka_text(exchange->request, "TransactionalId"));
}

struct kafka_transaction *kafka_open_transaction(const struct kafka_exchange *exchange)
{
    const struct kafka_cluster *cluster = exchange->cluster;
    struct kafka_transaction *transaction = transaction_of(exchange);
    transaction->port = exchange->port;
    if (transaction->expires_us == INT64_MAX)
        transaction->expires_us = cluster->now_us(cluster->clock) + transaction->timeout_us;
    return transaction;
}

static struct step *take_transaction_offsets(struct kafka_exchange *exchange)
{
    KAFKA_EACH (topic, exchange->request, "Topics")
        KAFKA_EACH (part, topic, "Partitions") {
            struct kafka_partition *partition = partition_of(exchange, topic, part);
            if (was_accepted(exchange, partition))
                json_array_append_new(kafka_open_transaction(exchange)->offsets,
                                      json_pack("{s:s, s:i, s:O, s:O}", "topic", partition->topic,
                                                "partition", partition->index, "group",
                                                json_object_get(exchange->request, "GroupId"),
                                                "offset",
                                                json_object_get(part, "CommittedOffset")));
        }
    return NULL;
}

const struct kafka_meaning kafka_txn_offset_commit = {.answered = take_transaction_offsets};

static struct kafka_partition *partition_named(const struct kafka_exchange *exchange,
                                               const json_t *offset)
{
    return kafka_partition(exchange->cluster, kafka_text(offset, "topic"),
                           kafka_number(offset, "partition"));
}

static struct step *ask_end(struct kafka_exchange *exchange)
{
    if (!kafka_number(exchange->request, "Committed"))
        return NULL;
    const json_t *published = transaction_of(exchange)->rows,
                 *offsets = transaction_of(exchange)->offsets;
    g_autoptr(json_t) acknowledged = json_array();
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    for (size_t i = json_array_size(offsets); i-- > 0;) { /* A partition's last one counts. */
        const json_t *offset = json_array_get(offsets, i);
        struct kafka_partition *partition = partition_named(exchange, offset);
        if (g_hash_table_add(passed, partition))
            add_acknowledged(acknowledged, partition, kafka_text(offset, "group"),
                             kafka_number(offset, "offset"));
    }
    if (json_array_size(published) == 0)
        return json_array_size(acknowledged) > 0 ? kafka_step(STEP_ACK, acknowledged, "") : NULL;
    struct step *step = kafka_step(STEP_PUBLISH, published, "");
    json_array_extend(step->rows, acknowledged);
    return step;
}

static bool succeeded(const struct kafka_exchange *exchange)
{
    return exchange->answer && kafka_number(exchange->answer, "ErrorCode") == 0;
}

static struct step *take_end(struct kafka_exchange *exchange)
{
    if (exchange->step)
        exchange->step->did_nothing = !succeeded(exchange);
    if (!succeeded(exchange))
        return NULL;
    struct kafka_transaction *transaction = transaction_of(exchange);
    size_t index;
    json_t *offset;
    if (kafka_number(exchange->request, "Committed"))
        json_array_foreach (transaction->offsets, index, offset)
            commit(partition_named(exchange, offset), kafka_text(offset, "group"),
                   kafka_number(offset, "offset"));
    kafka_transaction_end(exchange->cluster, transaction);
    return NULL;
}

static json_t *refuse_end(const struct kafka_exchange *)
{
    return json_pack("{s:i, s:i, s:i}", "ErrorCode", KAFKA_UNKNOWN_SERVER_ERROR, "ProducerId", -1,
                     "ProducerEpoch", -1);
}

const struct kafka_meaning kafka_end_txn = {ask_end, take_end, refuse_end};

/* A new producer of that id aborts what the last one left open. */
static struct step *take_producer_id(struct kafka_exchange *exchange)
{
    if (!*kafka_text(exchange->request, "TransactionalId") || !succeeded(exchange))
        return NULL;
    struct kafka_transaction *transaction = transaction_of(exchange);
    kafka_transaction_end(exchange->cluster, transaction);
    transaction->timeout_us =
        kafka_number(exchange->request, "TransactionTimeoutMs") * MILLISECOND_US;
    return NULL;
}

const struct kafka_meaning kafka_init_producer_id = {.answered = take_producer_id};
