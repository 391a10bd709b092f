/* What Kafka's coordinators do when a session or a transaction times out, done when that time has
 * passed on the services' clock: the member is removed from its group, and the transaction is
 * aborted and its producer fenced. For a process that has died it is done at once, as if the
 * restart had taken that long. */
#include "lane/kafka/kafka.h"

enum { LEAVING_EPOCH = -1, FENCING_TIMEOUT_MS = 1000 };

static bool leave(struct kafka *kafka, const char *group, const char *id, bool modern,
                  GError **error)
{
    json_t *request = json_pack("{s:o, s:i, s:i, s:[{s:o}]}", "GroupId", json_string_nocheck(group),
                                "MemberEpoch", LEAVING_EPOCH, "RebalanceTimeoutMs", -1, "Members",
                                "MemberId", json_string_nocheck(id));
    json_object_set_new(request, "MemberId", json_string_nocheck(id));
    /* It may have left by itself, and its group may have been deleted or changed its protocol. */
    g_autoptr(json_t) answer = kafka_ask(
        kafka, modern ? KAFKA_CONSUMER_GROUP_HEARTBEAT : KAFKA_LEAVE_GROUP, request, error);
    return answer != NULL;
}

static bool is_known(const struct kafka *kafka, const char *id)
{
    EACH (struct kafka_member, member, kafka->cluster.members)
        if (g_str_equal(member->id, id))
            return true;
    return false;
}

/* Only the broker knows the name of a member that went before it was told it. */
static bool remove_strangers(struct kafka *kafka, const char *group, GError **error)
{
    g_autoptr(json_t) answer =
        kafka_ask(kafka, KAFKA_DESCRIBE_GROUPS,
                  json_pack("{s:[o]}", "Groups", json_string_nocheck(group)), error);
    KAFKA_EACH (described, answer, "Groups")
        KAFKA_EACH (member, described, "Members")
            if (!is_known(kafka, kafka_text(member, "MemberId")) &&
                !leave(kafka, group, kafka_text(member, "MemberId"), false, error))
                return false;
    return answer != NULL;
}

static bool evict(struct kafka *kafka, struct kafka_member *member, GError **error)
{
    bool evicted = *member->id ? leave(kafka, member->group, member->id, member->modern, error)
                               : remove_strangers(kafka, member->group, error);
    g_ptr_array_remove(kafka->cluster.members, member);
    return evicted;
}

static bool fence(struct kafka *kafka, struct kafka_transaction *transaction, GError **error)
{
    kafka_transaction_end(&kafka->cluster, transaction);
    return kafka_do(kafka, KAFKA_INIT_PRODUCER_ID,
                    json_pack("{s:o, s:i, s:i, s:i}", "TransactionalId",
                              json_string_nocheck(transaction->id), "TransactionTimeoutMs",
                              FENCING_TIMEOUT_MS, "ProducerId", -1, "ProducerEpoch", -1),
                    0, error);
}

bool kafka_tend(struct server *server, GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    int64_t now_us = clock_now_us(&server->lane->clock);
    EACH (struct kafka_member, member, kafka->cluster.members)
        if (member->expires_us <= now_us)
            return evict(kafka, member, error);
    EACH (struct kafka_transaction, transaction, kafka->cluster.transactions)
        if (transaction->expires_us <= now_us)
            return fence(kafka, transaction, error);
    /* One more turn, in which the parked fetches go. */
    bool changed = kafka->changes_tended != kafka->cluster.changes;
    kafka->changes_tended = kafka->cluster.changes;
    return changed;
}

/* A client gives up its partitions by itself if a jump makes it miss its heartbeats or polls. */
int64_t kafka_longest_jump_us(struct server *server)
{
    const struct kafka_cluster *cluster = server->shared;
    int64_t now_us = clock_now_us(&server->lane->clock), longest_us = INT64_MAX;
    EACH (struct kafka_member, member, cluster->members)
        longest_us = MIN(MIN(longest_us, member->expires_us - now_us),
                         MIN(member->session_us, member->rebalance_us) / 2);
    EACH (struct kafka_transaction, transaction, cluster->transactions)
        longest_us = MIN(longest_us, transaction->expires_us - now_us);
    return MAX(longest_us, MILLISECOND_US);
}

void kafka_mourn(struct server *server, int route_port)
{
    const struct kafka_cluster *cluster = server->shared;
    EACH (struct kafka_member, member, cluster->members)
        if (member->port == route_port)
            member->expires_us = 0;
    EACH (struct kafka_transaction, transaction, cluster->transactions)
        if (transaction->port == route_port && transaction->expires_us != INT64_MAX)
            transaction->expires_us = 0;
}

/* A coordinator that has just started gives every member a whole session. It knows those of each
 * group's last finished rebalance, so one that has been removed since is back. */
bool kafka_resume_sessions(struct kafka *kafka)
{
    EACH (struct kafka_member, member, kafka->cluster.members)
        if (member->expires_us != 0)
            member->expires_us = clock_now_us(&kafka->server.lane->clock) + member->session_us;
    g_autoptr(json_t) groups = kafka_list_groups(kafka, NULL);
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (!remove_strangers(kafka, json_string_value(json_array_get(groups, i)), NULL))
            return false;
    return groups != NULL;
}

bool kafka_end_sessions(struct kafka *kafka, GError **error)
{
    while (kafka->cluster.members->len > 0)
        if (!evict(kafka, kafka->cluster.members->pdata[0], error))
            return false;
    EACH (struct kafka_transaction, transaction, kafka->cluster.transactions)
        if (!fence(kafka, transaction, error))
            return false;
    return true;
}
