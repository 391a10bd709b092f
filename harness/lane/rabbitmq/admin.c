/* The harness's own connections to its RabbitMQ. */
#include "lane/rabbitmq/rabbitmq.h"

#include "wire/socket.h"

#include <amqp_tcp_socket.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHANNEL = 1 };

static const struct timeval patience = {.tv_sec = 60};

static bool blame(struct rabbitmq *rabbitmq, GError **error)
{
    return lane_goes_on(rabbitmq->server.lane, error) &&
           party_blame(&rabbitmq->server.party, error, "rabbitmq does not answer");
}

static bool open_channel(amqp_connection_state_t admin)
{
    return amqp_channel_open(admin, CHANNEL) && amqp_confirm_select(admin, CHANNEL);
}

static bool connect_agent(struct rabbitmq *rabbitmq)
{
    g_autofree char *path = g_build_filename(rabbitmq->server.folder, "agent", NULL);
    int fd = socket_connect_unix(path);
    if (fd < 0)
        return false;
    fcntl(fd, F_SETFL, 0);
    return (rabbitmq->agent = fdopen(fd, "r")) != NULL;
}

/* The agent listens once the broker has booted. */
bool rabbitmq_connect(struct server *server)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    if (!rabbitmq->agent && !connect_agent(rabbitmq))
        return false;
    amqp_connection_state_t admin = amqp_new_connection();
    amqp_set_rpc_timeout(admin, &patience);
    amqp_set_handshake_timeout(admin, &patience);
    if (amqp_socket_open(amqp_tcp_socket_new(admin), "127.0.0.1", server->port) == AMQP_STATUS_OK &&
        amqp_login(admin, "/", 0, AMQP_DEFAULT_FRAME_SIZE, 0, AMQP_SASL_METHOD_PLAIN, AMQP_USER,
                   rabbitmq->shared.password)
                .reply_type == AMQP_RESPONSE_NORMAL &&
        open_channel(admin))
        rabbitmq->admin = admin;
    else
        amqp_destroy_connection(admin);
    return rabbitmq->admin != NULL;
}

void rabbitmq_disconnect(struct server *server)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    g_clear_pointer(&rabbitmq->admin, amqp_destroy_connection);
    g_clear_pointer(&rabbitmq->agent, fclose);
    rabbitmq->shared.stirred = true;
}

json_t *rabbitmq_ask(struct rabbitmq *rabbitmq, const char *request, GError **error)
{
    g_autofree char *line = g_strconcat(request, "\n", NULL), *text = NULL;
    struct pollfd agent = {.fd = fileno(rabbitmq->agent), .events = POLLIN};
    size_t size = 0;
    if (send(agent.fd, line, strlen(line), MSG_NOSIGNAL) < 0 ||
        TEMP_FAILURE_RETRY(poll(&agent, 1, (int)patience.tv_sec * 1000)) != 1 ||
        getline(&text, &size, rabbitmq->agent) < 0) {
        blame(rabbitmq, error); // NOLINT(clang-analyzer-unix.Malloc): it overlooks g_autofree.
        return NULL;
    }
    g_autoptr(json_t) answer = json_loads(text, 0, NULL);
    if (answer && !json_object_get(answer, "error"))
        return g_steal_pointer(&answer);
    (void)FAIL(error, "rabbitmq could not %s its queues: %s", request, g_strchomp(text));
    return NULL;
}

static const char *text_in(const json_t *row, const char *name)
{
    return json_string_value(json_object_get(row, name));
}

static bool refused(GError **error, amqp_bytes_t why)
{
    g_set_error(error, CRASHWINDOW_ERROR, ERROR_REFUSED, "rabbitmq refused the message: %.*s",
                (int)why.len, (const char *)why.bytes);
    return false;
}

static bool await_confirm(struct rabbitmq *rabbitmq, json_t *row, GError **error)
{
    amqp_connection_state_t admin = rabbitmq->admin;
    for (amqp_frame_t frame;
         amqp_simple_wait_frame_noblock(admin, &frame, &patience) == AMQP_STATUS_OK;) {
        switch (frame.frame_type == AMQP_FRAME_METHOD ? frame.payload.method.id : 0) {
        case AMQP_BASIC_ACK_METHOD:
            return true;
        case AMQP_BASIC_NACK_METHOD:
            return refused(error, amqp_cstring_bytes("a queue is full"));
        case AMQP_BASIC_RETURN_METHOD:
            json_object_set_new(
                row, "dropped",
                json_sprintf("no queue takes the routing key \"%s\" on the exchange \"%s\"; let a "
                             "service or `setup` declare and bind one",
                             text_in(row, "key"), text_in(row, "exchange")));
            break;
        case AMQP_CHANNEL_CLOSE_METHOD:
            amqp_send_method(admin, CHANNEL, AMQP_CHANNEL_CLOSE_OK_METHOD,
                             &(amqp_channel_close_ok_t){0});
            return open_channel(admin)
                       ? refused(error,
                                 ((amqp_channel_close_t *)frame.payload.method.decoded)->reply_text)
                       : blame(rabbitmq, error);
        default:
            break;
        }
    }
    return blame(rabbitmq, error);
}

bool rabbitmq_republish(struct server *server, json_t *row, GError **error)
{
    struct rabbitmq *rabbitmq = (struct rabbitmq *)server;
    gsize body_size, properties_size;
    g_autofree char *body = ledger_raw(row, &body_size);
    g_autofree char *properties =
        (char *)g_base64_decode(text_in(row, "properties"), &properties_size);
    amqp_pool_t pool;
    init_amqp_pool(&pool, AMQP_FRAME_MIN_SIZE);
    amqp_maybe_release_buffers(rabbitmq->admin);
    int status = amqp_basic_publish(
        rabbitmq->admin, CHANNEL, amqp_cstring_bytes(text_in(row, "exchange")),
        amqp_cstring_bytes(text_in(row, "key")), true, false,
        amqp_properties_read((struct cursor){properties, properties_size}, &pool),
        (amqp_bytes_t){body_size, body});
    empty_amqp_pool(&pool);
    amqp_note_published(&rabbitmq->shared, row);
    rabbitmq->shared.stirred = true;
    return status == AMQP_STATUS_OK ? await_confirm(rabbitmq, row, error) : blame(rabbitmq, error);
}

static json_t *row_of(amqp_bytes_t exchange, amqp_bytes_t key, amqp_basic_properties_t *properties,
                      struct cursor body, GError **error)
{
    enum { FRAME_OVERHEAD_BYTES = 32 };
    char encoded[AMQP_DEFAULT_FRAME_SIZE - FRAME_OVERHEAD_BYTES];
    int size = amqp_encode_properties(AMQP_BASIC_CLASS, properties,
                                      (amqp_bytes_t){sizeof encoded, encoded});
    if (size < 0) {
        (void)FAIL(error, "a message's headers must fit in 128 KiB");
        return NULL;
    }
    struct step *step = amqp_message_step(
        STEP_PUBLISH, (struct amqp_message){exchange, key, {encoded, (size_t)size}, body});
    json_t *row = json_incref(json_array_get(step->rows, 0));
    step_free(step);
    return row;
}

json_t *rabbitmq_publish(struct server *server, const struct publish_spec *to, const char *json,
                         GError **error)
{
    struct cursor body = {json, strlen(json)};
    g_autofree char *id = to->id ? g_strdup(to->id) : amqp_id_of_body(body);
    guint count = to->headers ? to->headers->len : 0;
    g_autofree amqp_table_entry_t *headers = g_new(amqp_table_entry_t, count);
    for (guint i = 0; i < count; i++) {
        const struct pair *header = to->headers->pdata[i];
        headers[i] = (amqp_table_entry_t){
            amqp_cstring_bytes(header->name),
            {AMQP_FIELD_KIND_UTF8, {.bytes = amqp_cstring_bytes(header->value)}}};
    }
    amqp_basic_properties_t properties = {
        ._flags = AMQP_BASIC_CONTENT_TYPE_FLAG | AMQP_BASIC_HEADERS_FLAG |
                  AMQP_BASIC_DELIVERY_MODE_FLAG | AMQP_BASIC_MESSAGE_ID_FLAG,
        .content_type = amqp_cstring_bytes("application/json"),
        .headers = {(int)count, headers},
        .delivery_mode = AMQP_DELIVERY_PERSISTENT,
        .message_id = amqp_cstring_bytes(id),
    };
    g_autoptr(json_t) row = row_of(amqp_cstring_bytes(to->exchange ? to->exchange : ""),
                                   amqp_cstring_bytes(to->topic), &properties, body, error);
    return row && rabbitmq_republish(server, row, error) ? g_steal_pointer(&row) : NULL;
}

bool rabbitmq_drain(struct rabbitmq *rabbitmq, const char *queue, GError **error)
{
    for (;;) {
        amqp_maybe_release_buffers(rabbitmq->admin);
        amqp_rpc_reply_t got =
            amqp_basic_get(rabbitmq->admin, CHANNEL, amqp_cstring_bytes(queue), true);
        if (got.reply_type == AMQP_RESPONSE_NORMAL && got.reply.id == AMQP_BASIC_GET_EMPTY_METHOD)
            return true;
        amqp_message_t message;
        if (got.reply_type != AMQP_RESPONSE_NORMAL ||
            amqp_read_message(rabbitmq->admin, CHANNEL, &message, 0).reply_type !=
                AMQP_RESPONSE_NORMAL)
            return blame(rabbitmq, error);
        const amqp_basic_get_ok_t *from = got.reply.decoded;
        json_t *row = row_of(
            from->exchange, from->routing_key, &message.properties,
            (struct cursor){message.body.len ? message.body.bytes : "", message.body.len}, error);
        amqp_destroy_message(&message);
        if (!row)
            return false;
        json_object_set_new(row, "queue", json_string(queue));
        json_array_append_new(rabbitmq->saved, row);
    }
}

/* It takes its first way again, so that a consumer sees the same exchange and routing key. */
bool rabbitmq_put_back(struct rabbitmq *rabbitmq, json_t *row, GError **error)
{
    amqp_bytes_t queue = amqp_cstring_bytes(text_in(row, "queue")),
                 key = amqp_cstring_bytes(text_in(row, "key")),
                 exchange = amqp_cstring_bytes(text_in(row, "exchange"));
    if (exchange.len == 0)
        return rabbitmq_republish(&rabbitmq->server, row, error);
    if (!amqp_queue_bind(rabbitmq->admin, CHANNEL, queue, exchange, key, amqp_empty_table))
        return FAIL(
            error,
            "`setup` left a message in the queue %s, and no exchange %s to put it back through",
            text_in(row, "queue"), text_in(row, "exchange"));
    return rabbitmq_republish(&rabbitmq->server, row, error) &&
           (amqp_queue_unbind(rabbitmq->admin, CHANNEL, queue, exchange, key, amqp_empty_table) ||
            blame(rabbitmq, error));
}
