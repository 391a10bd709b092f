/* RabbitMQ through librabbitmq, on one channel. After any failure, close the connection. */
#pragma once

#include <amqp.h>
#include <amqp_framing.h>
#include <glib.h>
#include <stdbool.h>

enum { RABBITMQ_CHANNEL = 1, RABBITMQ_TIMEOUT_MS = 10000 };

/* Checks AMQP_URL without connecting. */
bool rabbitmq_configured(GError **error);

/* Also declares the exchange, which has the stream's name. Heartbeats go only from inside
 * librabbitmq's calls, and two that are missed end the connection. */
amqp_connection_state_t rabbitmq_connect(int heartbeat_s, GError **error);

/* These give false, with the error set, for what librabbitmq calls a failure. */
bool rabbitmq_status_is_ok(int status, GError **error);
bool rabbitmq_reply_is_ok(amqp_rpc_reply_t reply, GError **error);
/* For a call that returned the broker's answer, or NULL. */
bool rabbitmq_answered(amqp_connection_state_t broker, const void *answer, GError **error);
/* For a method that ends the conversation. Gives false. */
bool rabbitmq_unexpected(amqp_method_t method, GError **error);
