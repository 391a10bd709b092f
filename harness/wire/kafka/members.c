/* Follows each group member's session on the services' clock, as its coordinator does on real time.
 * One that has left is let expire too: removing it again does nothing. */
#include "wire/kafka/exchange.h"

static struct kafka_member *find(const struct kafka_exchange *exchange, const char *id)
{
    const char *group = kafka_text(exchange->request, "GroupId");
    EACH (struct kafka_member, member, exchange->cluster->members)
        if (member->port == exchange->port && g_str_equal(member->id, id) &&
            g_str_equal(member->group, group))
            return member;
    return NULL;
}

/* A member that waits for the others in a rebalance sends no heartbeats. */
static void renew(const struct kafka_exchange *exchange, struct kafka_member *member, bool waits)
{
    const struct kafka_cluster *cluster = exchange->cluster;
    if (member)
        member->expires_us = cluster->now_us(cluster->clock) + member->session_us +
                             (waits ? member->rebalance_us : 0);
}

static struct kafka_member *enrol(const struct kafka_exchange *exchange, const char *id)
{
    struct kafka_member *member = find(exchange, id);
    if (!member) {
        member = g_new(struct kafka_member, 1);
        *member =
            (struct kafka_member){g_strdup(kafka_text(exchange->request, "GroupId")), g_strdup(id),
                                  exchange->port, .modern = exchange->call.key != KAFKA_JOIN_GROUP};
        g_ptr_array_add(exchange->cluster->members, member);
    }
    member->session_us = member->modern
                             ? exchange->cluster->modern_session_us
                             : kafka_number(exchange->request, "SessionTimeoutMs") * MILLISECOND_US;
    int64_t rebalance_ms = kafka_number(exchange->request, "RebalanceTimeoutMs");
    if (rebalance_ms > 0 || member->rebalance_us == 0) /* Else it is as before. */
        member->rebalance_us =
            rebalance_ms > 0 ? rebalance_ms * MILLISECOND_US : member->session_us;
    return member;
}

static struct step *ask_join(struct kafka_exchange *exchange)
{
    renew(exchange, enrol(exchange, kafka_text(exchange->request, "MemberId")), true);
    return NULL;
}

static struct step *take_join(struct kafka_exchange *exchange)
{
    if (!*kafka_text(exchange->request, "MemberId"))
        g_ptr_array_remove(exchange->cluster->members, find(exchange, ""));
    const char *id = kafka_text(exchange->answer, "MemberId");
    if (*id)
        renew(exchange, enrol(exchange, id), false);
    return NULL;
}

const struct kafka_meaning kafka_join_group = {.asked = ask_join, .answered = take_join};

static struct step *take_sign(struct kafka_exchange *exchange)
{
    renew(exchange, find(exchange, kafka_text(exchange->request, "MemberId")),
          exchange->call.key == KAFKA_SYNC_GROUP && !exchange->answer);
    return NULL;
}

const struct kafka_meaning kafka_sign_of_life = {.asked = take_sign, .answered = take_sign};

/* It is also called before the answer: the sender may die without one, and be a member. */
static struct step *take_modern_heartbeat(struct kafka_exchange *exchange)
{
    const char *id = kafka_text(exchange->answer, "MemberId");
    if (!*id)
        id = kafka_text(exchange->request, "MemberId");
    if (*id && kafka_number(exchange->answer, "ErrorCode") == 0)
        renew(exchange, enrol(exchange, id), false);
    return NULL;
}

const struct kafka_meaning kafka_modern_heartbeat = {.asked = take_modern_heartbeat,
                                                     .answered = take_modern_heartbeat};
