/* Kafka behind the server interface. */
#include "lane/kafka/kafka.h"
#include "wire/socket.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

enum { BROKER_ID = 1, BROKER_ID_NOT_REGISTERED = 102, USUAL_SESSION_MS = 45000 };

static int64_t read_clock(const void *clock)
{
    return clock_now_us(clock);
}

static int64_t modern_session_us(const struct server_spec *spec)
{
    int64_t session_ms = USUAL_SESSION_MS;
    EACH (struct pair, setting, spec->settings)
        if (g_str_equal(setting->name, "group.consumer.session.timeout.ms"))
            session_ms = g_ascii_strtoll(setting->value, NULL, 10);
    return CLAMP(session_ms, 1, INT32_MAX) * MILLISECOND_US;
}

static bool create(struct server *server, GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    kafka->admin = -1;
    server->shared = &kafka->cluster;
    kafka->cluster = (struct kafka_cluster){.port = server->port,
                                            .modern_session_us = modern_session_us(server->spec),
                                            .now_us = read_clock,
                                            .clock = &server->lane->clock};
    kafka_cluster_init(&kafka->cluster);
    guchar secret[18];
    if ((kafka->controller_port = socket_claim_port(&kafka->controller_claim)) < 0 ||
        getrandom(secret, sizeof secret, 0) != sizeof secret)
        return FAIL(error, "cannot prepare Kafka: %s", g_strerror(errno));
    kafka->cluster.password = g_base64_encode(secret, sizeof secret);
    return kafka_locate(kafka, error) && kafka_format(kafka, error);
}

/* The controller turns a restarted broker away until the dead one's session is over, which here is
 * a day. An operator would unregister it, as this does. */
static bool forget_dead_broker(struct kafka *kafka)
{
    int controller = kafka_log_in(kafka, kafka->controller_port);
    if (controller < 0)
        return false;
    g_autoptr(json_t) answer = kafka_ask_on(controller, KAFKA_UNREGISTER_BROKER,
                                            json_pack("{s:i}", "BrokerId", BROKER_ID));
    close(controller);
    int code = kafka_error_in(answer);
    return answer && (code == 0 || code == BROKER_ID_NOT_REGISTERED);
}

/* A client that was told "not yet" would spend hours of its own clock on retries. So all that Kafka
 * sets up on first use is used here. */
static bool is_ready(struct kafka *kafka)
{
    static const struct {
        enum kafka_key key;
        const char *request;
    } questions[] = {
        {KAFKA_FIND_COORDINATOR, "{\"Key\": \"crashwindow\"}"},
        {KAFKA_METADATA, "{}"},
        {KAFKA_OFFSET_FETCH, "{\"GroupId\": \"crashwindow\"}"},
        {KAFKA_LIST_GROUPS, "{}"},
        {KAFKA_INIT_PRODUCER_ID, "{\"ProducerId\": -1, \"ProducerEpoch\": -1}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
        if (!kafka_do(kafka, questions[i].key, json_loads(questions[i].request, 0, NULL), 0, NULL))
            return false;
    return true;
}

static bool connect_admin(struct server *server)
{
    struct kafka *kafka = (struct kafka *)server;
    if (kafka->was_killed && !forget_dead_broker(kafka))
        return false;
    kafka->was_killed = false;
    if (kafka->admin < 0 && (kafka->admin = kafka_log_in(kafka, server->port)) < 0)
        return false;
    return is_ready(kafka) && kafka_resume_sessions(kafka);
}

static void disconnect(struct server *server)
{
    struct kafka *kafka = (struct kafka *)server;
    if (server->shared)
        kafka_hang_up(kafka);
    kafka->was_killed = true;
}

static void destroy(struct server *server)
{
    struct kafka *kafka = (struct kafka *)server;
    if (!server->shared)
        return;
    kafka_cluster_clear(&kafka->cluster);
    g_free(kafka->cluster.password);
    g_free(kafka->java);
    g_free(kafka->class_path);
    g_free(kafka->archive);
    json_decref(kafka->topics);
    json_decref(kafka->offsets);
    if (kafka->controller_claim >= 0)
        close(kafka->controller_claim);
}

static bool reset_warm(struct server *server)
{
    return kafka_restore((struct kafka *)server, NULL);
}

/* A group that is not understood, such as a share group, cannot be emptied. Then it starts anew. */
static bool reset_cold(struct server *server, GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    if (reset_warm(server))
        return true;
    server_kill(server);
    kafka_cluster_forget(&kafka->cluster);
    return kafka_format(kafka, error) && server_start(server, error) && kafka_restore(kafka, error);
}

static void count_record(const struct kafka_record *, void *count)
{
    ++*(size_t *)count;
}

/* Records are counted, since a transaction's marker has an offset that nobody commits. */
static bool count_backlog(struct server *server, struct backlog *backlog, GError **error)
{
    struct kafka *kafka = (struct kafka *)server;
    backlog->may_hide_more |= kafka->cluster.hides_work;
    GHashTableIter partitions;
    void *value;
    for (g_hash_table_iter_init(&partitions, kafka->cluster.partitions);
         g_hash_table_iter_next(&partitions, NULL, &value);) {
        const struct kafka_partition *partition = value;
        const char *group;
        json_t *unused;
        json_object_foreach (partition->readers, group, unused) {
            int64_t from = json_object_get(partition->committed, group)
                               ? kafka_number(partition->committed, group)
                               : partition->first_fetched;
            if (!kafka_read_partition(
                    kafka, partition->topic, partition->index,
                    (struct kafka_reading){MAX(from, 0), .visit = count_record, &backlog->messages},
                    &(int){0}, error))
                return false;
        }
    }
    return true;
}

static const char *const variables[] = {NULL};

const struct server_kind kafka_kind = {
    .name = "kafka",
    .size = sizeof(struct kafka),
    .protocol = &kafka_protocol,
    .real_time = true,
    .joining_us = SERVER_JOINING_US,
    .url_format = KAFKA_HOST ":%d",
    .url_variable = "KAFKA_BROKERS",
    .variables = variables,
    .help_format = "kcat -b " KAFKA_HOST ":%d -L",
    .create = create,
    .launch = kafka_launch,
    .connect = connect_admin,
    .disconnect = disconnect,
    .destroy = destroy,
    .furnish = kafka_furnish,
    .save = kafka_save,
    .reset_warm = reset_warm,
    .reset_cold = reset_cold,
    .publish = kafka_publish,
    .republish = kafka_republish,
    .backlog = count_backlog,
    .tend = kafka_tend,
    .longest_jump_us = kafka_longest_jump_us,
    .mourn = kafka_mourn,
};
