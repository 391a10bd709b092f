#include "base/rabbitmq.h"

#include "base/error.h"
#include "base/settings.h"

#include <amqp_tcp_socket.h>

bool rabbitmq_status_is_ok(int status, GError **error)
{
    return status == AMQP_STATUS_OK ||
           fail(error, ERROR_UNAVAILABLE, "RabbitMQ: %s", amqp_error_string2(status));
}

bool rabbitmq_unexpected(amqp_method_t method, GError **error)
{
    amqp_bytes_t why = amqp_cstring_bytes("an unexpected answer");
    if (method.id == AMQP_CHANNEL_CLOSE_METHOD)
        why = ((amqp_channel_close_t *)method.decoded)->reply_text;
    else if (method.id == AMQP_CONNECTION_CLOSE_METHOD)
        why = ((amqp_connection_close_t *)method.decoded)->reply_text;
    return fail(error, ERROR_UNAVAILABLE, "RabbitMQ: %.*s", (int)why.len, (char *)why.bytes);
}

bool rabbitmq_reply_is_ok(amqp_rpc_reply_t reply, GError **error)
{
    if (reply.reply_type == AMQP_RESPONSE_LIBRARY_EXCEPTION)
        return rabbitmq_status_is_ok(reply.library_error, error);
    return reply.reply_type == AMQP_RESPONSE_NORMAL || rabbitmq_unexpected(reply.reply, error);
}

bool rabbitmq_answered(amqp_connection_state_t broker, const void *answer, GError **error)
{
    return answer || rabbitmq_reply_is_ok(amqp_get_rpc_reply(broker), error);
}

/* The address points into the text that is returned. */
static char *parse_url(struct amqp_connection_info *address, GError **error)
{
    g_autofree char *text = g_strdup(settings()->amqp_url);
    if (text && amqp_parse_url(text, address) == AMQP_STATUS_OK && !address->ssl)
        return g_steal_pointer(&text);
    g_set_error(error, PRACTICE_ERROR, ERROR_USAGE,
                "AMQP_URL must be set, as amqp://[USER:PASSWORD@]HOST[:PORT][/VHOST]");
    return NULL;
}

bool rabbitmq_configured(GError **error)
{
    struct amqp_connection_info address;
    g_autofree char *text = parse_url(&address, error);
    return text != NULL;
}

static bool log_in(amqp_connection_state_t broker, const struct amqp_connection_info *address,
                   int heartbeat_s, GError **error)
{
    const struct timeval timeout = {.tv_sec = RABBITMQ_TIMEOUT_MS / 1000};
    amqp_set_rpc_timeout(broker, &timeout);
    return rabbitmq_status_is_ok(amqp_socket_open_noblock(amqp_tcp_socket_new(broker),
                                                          address->host, address->port, &timeout),
                                 error) &&
           rabbitmq_reply_is_ok(amqp_login(broker, *address->vhost ? address->vhost : "/", 0,
                                           AMQP_DEFAULT_FRAME_SIZE, heartbeat_s,
                                           AMQP_SASL_METHOD_PLAIN, address->user,
                                           address->password),
                                error) &&
           rabbitmq_answered(broker, amqp_channel_open(broker, RABBITMQ_CHANNEL), error);
}

static bool declare_exchange(amqp_connection_state_t broker, GError **error)
{
    const bool passive = false, durable = true, auto_delete = false, internal = false;
    return rabbitmq_answered(broker,
                             amqp_exchange_declare(broker, RABBITMQ_CHANNEL,
                                                   amqp_cstring_bytes(settings()->stream),
                                                   amqp_cstring_bytes("fanout"), passive, durable,
                                                   auto_delete, internal, amqp_empty_table),
                             error);
}

amqp_connection_state_t rabbitmq_connect(int heartbeat_s, GError **error)
{
    struct amqp_connection_info address;
    g_autofree char *text = parse_url(&address, error);
    if (!text)
        return NULL;
    amqp_connection_state_t broker = amqp_new_connection();
    if (log_in(broker, &address, heartbeat_s, error) && declare_exchange(broker, error))
        return broker;
    amqp_destroy_connection(broker);
    return NULL;
}
