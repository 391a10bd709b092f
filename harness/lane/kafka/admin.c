/* The harness's own requests to Kafka. librdkafka would bring threads into the lane, and it cannot
 * remove a member from a group. */
#include "lane/kafka/kafka.h"
#include "wire/socket.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define PATIENCE_US MINUTE_US

/* Those that Kafka 3.7 and 4 have in common. */
static const int versions[] = {
    [KAFKA_PRODUCE] = 8,           [KAFKA_FETCH] = 11,
    [KAFKA_METADATA] = 12,         [KAFKA_OFFSET_COMMIT] = 8,
    [KAFKA_OFFSET_FETCH] = 7,      [KAFKA_FIND_COORDINATOR] = 3,
    [KAFKA_LEAVE_GROUP] = 4,       [KAFKA_DESCRIBE_GROUPS] = 5,
    [KAFKA_LIST_GROUPS] = 4,       [KAFKA_CREATE_TOPICS] = 7,
    [KAFKA_DELETE_TOPICS] = 5,     [KAFKA_INIT_PRODUCER_ID] = 4,
    [KAFKA_DESCRIBE_CONFIGS] = 4,  [KAFKA_DELETE_GROUPS] = 2,
    [KAFKA_UNREGISTER_BROKER] = 0, [KAFKA_CONSUMER_GROUP_HEARTBEAT] = 0,
};

static const struct {
    int code;
    bool passes; /* It means "not yet". */
    const char *name;
} errors[] = {
    {1, false, "OFFSET_OUT_OF_RANGE"},
    {KAFKA_UNKNOWN_TOPIC, true, "UNKNOWN_TOPIC_OR_PARTITION"},
    {5, true, "LEADER_NOT_AVAILABLE"},
    {6, true, "NOT_LEADER_OR_FOLLOWER"},
    {10, false, "MESSAGE_TOO_LARGE"},
    {14, true, "COORDINATOR_LOAD_IN_PROGRESS"},
    {15, true, "COORDINATOR_NOT_AVAILABLE"},
    {16, true, "NOT_COORDINATOR"},
    {17, false, "INVALID_TOPIC_EXCEPTION"},
    {19, false, "NOT_ENOUGH_REPLICAS"},
    {38, false, "INVALID_REPLICATION_FACTOR"},
    {41, true, "NOT_CONTROLLER"},
    {51, true, "CONCURRENT_TRANSACTIONS"},
    {68, false, "NON_EMPTY_GROUP"},
    {87, false, "INVALID_RECORD"},
};

static bool send_all(int fd, const GString *frames)
{
    return send(fd, frames->str, frames->len, MSG_NOSIGNAL) == (ssize_t)frames->len;
}

/* A child's exit interrupts a wait that has a time-out, whatever its handler asked for. */
static bool receive_more(int fd, GString *frame, size_t size)
{
    size_t done = frame->len;
    g_string_set_size(frame, done + size);
    for (ssize_t got = 1; done < frame->len; done += (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(recv(fd, frame->str + done, frame->len - done, 0))) <= 0)
            return false;
    return true;
}

static json_t *receive(int fd, struct kafka_call call)
{
    g_autoptr(GString) frame = g_string_new("");
    uint64_t size;
    if (!receive_more(fd, frame, KAFKA_SIZE_BYTES) ||
        !cursor_number(&(struct cursor){frame->str, frame->len}, KAFKA_SIZE_BYTES, &size) ||
        size > MAX_FRAME_BYTES || !receive_more(fd, frame, size))
        return NULL;
    return kafka_read_answer(call, (struct cursor){frame->str, frame->len}, NULL);
}

int kafka_log_in(const struct kafka *kafka, int port)
{
    int fd = socket_connect_tcp(port);
    if (fd < 0)
        return -1;
    fcntl(fd, F_SETFL, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE_US / SECOND_US},
               sizeof(struct timeval));
    g_autoptr(GString) login = g_string_new("");
    kafka_write_login(&kafka->cluster, login);
    g_autoptr(json_t) offer =
        send_all(fd, login) ? receive(fd, (struct kafka_call){KAFKA_SASL_HANDSHAKE, 1, 0}) : NULL;
    g_autoptr(json_t) welcome =
        offer ? receive(fd, (struct kafka_call){KAFKA_SASL_AUTHENTICATE, 1, 0}) : NULL;
    if (welcome && kafka_error_in(welcome) == 0)
        return fd;
    close(fd);
    return -1;
}

void kafka_hang_up(struct kafka *kafka)
{
    if (kafka->admin >= 0)
        close(kafka->admin);
    kafka->admin = -1;
}

json_t *kafka_ask_on(int fd, enum kafka_key key, json_t *request)
{
    struct kafka_call call = {key, versions[key], 0};
    g_autoptr(GString) frame = g_string_new("");
    kafka_write_request(call, request, frame);
    json_decref(request);
    return send_all(fd, frame) ? receive(fd, call) : NULL;
}

json_t *kafka_ask(struct kafka *kafka, enum kafka_key key, json_t *request, GError **error)
{
    /* The broker hangs up on a connection that has long been idle. */
    if (kafka->admin >= 0 && poll(&(struct pollfd){kafka->admin, POLLRDHUP, 0}, 1, 0) > 0)
        kafka_hang_up(kafka);
    if (kafka->admin < 0)
        kafka->admin = kafka_log_in(kafka, kafka->server.port);
    json_t *answer = kafka_ask_on(kafka->admin, key, request);
    if (!answer) {
        kafka_hang_up(kafka);
        party_blame(&kafka->server.party, error, "kafka did not answer %s", kafka_api_name(key));
    }
    return answer;
}

static const json_t *part_with_error(const json_t *part, int tolerated)
{
    int64_t code = kafka_number(part, "ErrorCode");
    if (code != 0 && code != tolerated)
        return part;
    const json_t *found = NULL;
    for (size_t i = 0; !found && i < json_array_size(part); i++)
        found = part_with_error(json_array_get(part, i), tolerated);
    const char *name;
    json_t *member;
    json_object_foreach ((json_t *)part, name, member)
        found = found ? found : part_with_error(member, tolerated);
    return found;
}

int kafka_error_in(const json_t *answer)
{
    return (int)kafka_number(part_with_error(answer, 0), "ErrorCode");
}

json_t *kafka_insist(struct kafka *kafka, enum kafka_key key, json_t *request, int tolerated,
                     GError **error)
{
    g_autoptr(json_t) kept = request;
    int64_t give_up_us = g_get_monotonic_time() + PATIENCE_US;
    for (int pause_ms = 1;; poll(NULL, 0, pause_ms++)) {
        g_autoptr(json_t) answer = kafka_ask(kafka, key, json_incref(kept), error);
        const json_t *refusal = part_with_error(answer, tolerated);
        if (!refusal)
            return g_steal_pointer(&answer);
        int code = (int)kafka_number(refusal, "ErrorCode");
        size_t row = 0;
        while (row < G_N_ELEMENTS(errors) && errors[row].code != code)
            row++;
        bool known = row < G_N_ELEMENTS(errors);
        if (known && errors[row].passes && g_get_monotonic_time() < give_up_us)
            continue;
        const char *words = kafka_text(refusal, "ErrorMessage");
        (void)FAIL(error, "kafka refused %s with error %d: %s", kafka_api_name(key), code,
                   *words || !known ? words : errors[row].name);
        return NULL;
    }
}

bool kafka_do(struct kafka *kafka, enum kafka_key key, json_t *request, int tolerated,
              GError **error)
{
    g_autoptr(json_t) answer = kafka_insist(kafka, key, request, tolerated, error);
    return answer != NULL;
}
