#include "wire/kafka/cluster.h"

static void partition_free(void *data)
{
    struct kafka_partition *partition = data;
    g_free(partition->topic);
    g_tree_unref(partition->delivered);
    json_decref(partition->published);
    json_decref(partition->committed);
    json_decref(partition->readers);
    g_free(partition);
}

static void member_free(void *data)
{
    struct kafka_member *member = data;
    g_free(member->group);
    g_free(member->id);
    g_free(member);
}

static void transaction_free(void *data)
{
    struct kafka_transaction *transaction = data;
    g_free(transaction->id);
    json_decref(transaction->rows);
    json_decref(transaction->offsets);
    g_free(transaction);
}

void kafka_cluster_init(struct kafka_cluster *cluster)
{
    cluster->topic_names = json_object();
    cluster->partitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, partition_free);
    cluster->members = g_ptr_array_new_with_free_func(member_free);
    cluster->transactions = g_ptr_array_new_with_free_func(transaction_free);
    cluster->saw_mystery = cluster->hides_work = false;
}

void kafka_cluster_clear(struct kafka_cluster *cluster)
{
    json_decref(cluster->topic_names);
    g_hash_table_unref(cluster->partitions);
    g_ptr_array_unref(cluster->members);
    g_ptr_array_unref(cluster->transactions);
}

void kafka_cluster_forget(struct kafka_cluster *cluster)
{
    kafka_cluster_clear(cluster);
    kafka_cluster_init(cluster);
    cluster->changes++;
}

const char *kafka_topic_of(const struct kafka_cluster *cluster, const json_t *topic)
{
    const char *id = kafka_text(topic, "TopicId");
    if (!*id)
        return kafka_text(topic, json_object_get(topic, "Topic") ? "Topic" : "Name");
    return json_object_get(cluster->topic_names, id) ? kafka_text(cluster->topic_names, id) : id;
}

static int compare_offsets(const void *a, const void *b, void *)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

struct kafka_partition *kafka_partition(struct kafka_cluster *cluster, const char *topic,
                                        int64_t index)
{
    g_autofree char *name = g_strdup_printf("%d %s", (int)index, topic);
    struct kafka_partition *partition = g_hash_table_lookup(cluster->partitions, name);
    if (partition)
        return partition;
    partition = g_new(struct kafka_partition, 1);
    *partition = (struct kafka_partition){
        .topic = g_utf8_make_valid(topic, -1),
        .index = (int)index,
        .first_fetched = -1,
        .delivered = g_tree_new_full(compare_offsets, NULL, g_free, (GDestroyNotify)json_decref),
        .committed = json_object(),
        .readers = json_object(),
    };
    g_hash_table_insert(cluster->partitions, g_steal_pointer(&name), partition);
    return partition;
}

struct kafka_transaction *kafka_transaction(struct kafka_cluster *cluster, const char *id)
{
    EACH (struct kafka_transaction, transaction, cluster->transactions)
        if (g_str_equal(transaction->id, id))
            return transaction;
    struct kafka_transaction *transaction = g_new(struct kafka_transaction, 1);
    *transaction = (struct kafka_transaction){g_strdup(id), .rows = json_array(),
                                              .offsets = json_array(), .expires_us = INT64_MAX};
    g_ptr_array_add(cluster->transactions, transaction);
    return transaction;
}

void kafka_transaction_end(struct kafka_cluster *cluster, struct kafka_transaction *transaction)
{
    json_array_clear(transaction->rows);
    json_array_clear(transaction->offsets);
    transaction->expires_us = INT64_MAX;
    cluster->changes++;
}

void kafka_write_login(const struct kafka_cluster *cluster, GString *output)
{
    g_autoptr(GString) secret = g_string_new("");
    g_string_printf(secret, "%c" KAFKA_USER "%c%s", 0, 0, cluster->password);
    g_autoptr(json_t) login =
        json_pack("{s:s, s:s%}", "Mechanism", "PLAIN", "AuthBytes", secret->str, secret->len);
    kafka_write_request((struct kafka_call){KAFKA_SASL_HANDSHAKE, 1, 0}, login, output);
    kafka_write_request((struct kafka_call){KAFKA_SASL_AUTHENTICATE, 1, 0}, login, output);
}
