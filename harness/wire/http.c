#include "wire/http.h"

#include "wire/decoder.h"
#include "wire/socket.h"

#include <errno.h>
#include <event2/bufferevent.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <sys/queue.h>

/* Time-outs belong to the services' clock, so libevent's real ones must never fire. */
enum { NEVER_SECONDS = 30 * 24 * 60 * 60 };

enum { MAX_HEADER_BYTES = 1024 * 1024 };

static const struct {
    const char *name;
    enum evhttp_cmd_type type;
} methods[] = {
    {"GET", EVHTTP_REQ_GET},         {"POST", EVHTTP_REQ_POST},     {"HEAD", EVHTTP_REQ_HEAD},
    {"PUT", EVHTTP_REQ_PUT},         {"DELETE", EVHTTP_REQ_DELETE}, {"PATCH", EVHTTP_REQ_PATCH},
    {"OPTIONS", EVHTTP_REQ_OPTIONS}, {"TRACE", EVHTTP_REQ_TRACE},
};

static enum evhttp_cmd_type method_type(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (g_str_equal(methods[i].name, name))
            return methods[i].type;
    return 0;
}

bool http_method_known(const char *method)
{
    return method_type(method) != 0;
}

struct http_message *http_message_new(const void *body, size_t size)
{
    struct http_message *message = g_new0(struct http_message, 1);
    message->headers = g_ptr_array_new_with_free_func(g_free);
    message->body = g_bytes_new(body, size);
    return message;
}

void http_message_free(struct http_message *message)
{
    if (!message)
        return;
    g_free(message->method);
    g_free(message->path);
    g_ptr_array_unref(message->headers);
    g_bytes_unref(message->body);
    g_free(message);
}

void http_message_add_header(struct http_message *message, const char *name, const char *value)
{
    static const char *const one_hop[] = {"connection", "content-length", "transfer-encoding",
                                          "keep-alive", "expect",         "upgrade"};
    for (size_t i = 0; i < G_N_ELEMENTS(one_hop); i++)
        if (g_ascii_strcasecmp(name, one_hop[i]) == 0)
            return;
    g_ptr_array_add(message->headers, g_strdup(name));
    g_ptr_array_add(message->headers, g_strdup(value));
}

const char *http_message_header(const struct http_message *message, const char *name)
{
    for (guint i = 0; i < message->headers->len; i += 2)
        if (g_ascii_strcasecmp(message->headers->pdata[i], name) == 0)
            return message->headers->pdata[i + 1];
    return NULL;
}

struct cursor http_message_body(const struct http_message *message)
{
    gsize size;
    const char *at = g_bytes_get_data(message->body, &size);
    return (struct cursor){at ? at : "", size};
}

static struct http_message *read_message(struct evhttp_request *source)
{
    struct cursor body = buffer_peek(evhttp_request_get_input_buffer(source), SIZE_MAX);
    struct http_message *message = http_message_new(body.at, body.size);
    struct evkeyval *header;
    TAILQ_FOREACH (header, evhttp_request_get_input_headers(source), next)
        http_message_add_header(message, header->key, header->value);
    return message;
}

static void write_message(struct evhttp_request *target, const struct http_message *message)
{
    for (guint i = 0; i < message->headers->len; i += 2)
        evhttp_add_header(evhttp_request_get_output_headers(target), message->headers->pdata[i],
                          message->headers->pdata[i + 1]);
    struct cursor body = http_message_body(message);
    evbuffer_add(evhttp_request_get_output_buffer(target), body.at, body.size);
}

static void on_input(struct evbuffer *, const struct evbuffer_cb_info *change, void *stream)
{
    if (change->n_added)
        socket_acknowledge(bufferevent_getfd(stream));
}

static struct bufferevent *stream_new(struct event_base *events, void *)
{
    struct bufferevent *stream = bufferevent_socket_new(events, -1, 0);
    evbuffer_add_cb(bufferevent_get_input(stream), on_input, stream);
    return stream;
}

struct http_server {
    struct evhttp *http;
    http_handler handler;
    void *context;
};

static void on_request(struct evhttp_request *call, void *context)
{
    struct http_server *server = context;
    struct http_message *request = read_message(call);
    request->path = g_strdup(evhttp_request_get_uri(call));
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (methods[i].type == evhttp_request_get_command(call))
            request->method = g_strdup(methods[i].name);
    server->handler((struct http_call *)call, request, server->context);
}

struct http_server *http_server_open(struct event_base *events, int *port, http_handler handler,
                                     void *context, GError **error)
{
    int fd = socket_listen_tcp(port);
    if (fd < 0) {
        (void)FAIL(error, "cannot listen on loopback: %s", g_strerror(errno));
        return NULL;
    }
    struct http_server *server = g_new0(struct http_server, 1);
    *server = (struct http_server){evhttp_new(events), handler, context};
    ev_uint16_t allowed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        allowed |= methods[i].type;
    evhttp_set_allowed_methods(server->http, allowed);
    evhttp_set_default_content_type(server->http, NULL);
    evhttp_set_max_body_size(server->http, MAX_HTTP_BODY_BYTES);
    evhttp_set_max_headers_size(server->http, MAX_HEADER_BYTES);
    evhttp_set_timeout(server->http, NEVER_SECONDS);
    evhttp_set_bevcb(server->http, stream_new, NULL);
    evhttp_set_gencb(server->http, on_request, server);
    evhttp_accept_socket(server->http, fd);
    return server;
}

void http_server_close(struct http_server *server)
{
    evhttp_free(server->http);
    g_free(server);
}

void http_call_answer(struct http_call *call, const struct http_message *answer)
{
    write_message((struct evhttp_request *)call, answer);
    evhttp_send_reply((struct evhttp_request *)call, answer->status, NULL, NULL);
}

static int socket_of(struct http_call *call)
{
    struct evhttp_connection *connection =
        evhttp_request_get_connection((struct evhttp_request *)call);
    return connection ? bufferevent_getfd(evhttp_connection_get_bufferevent(connection)) : -1;
}

bool http_call_user(struct http_call *call, uid_t *user)
{
    return socket_peer_user(socket_of(call), user);
}

/* libevent frees a call only by answering it. The answer goes nowhere. */
void http_call_reset(struct http_call *call)
{
    socket_reset(socket_of(call));
    evhttp_send_reply((struct evhttp_request *)call, HTTP_SERVUNAVAIL, NULL, NULL);
}

struct http_fetch {
    struct evhttp_connection *connection;
    struct event *finished;
    struct http_message *answer;
    http_fetched done;
    void *context;
};

void http_fetch_cancel(struct http_fetch *fetch)
{
    evhttp_connection_free(fetch->connection);
    event_free(fetch->finished);
    http_message_free(fetch->answer);
    g_free(fetch);
}

/* A connection cannot be freed from inside its own callback. */
static void on_finished(evutil_socket_t, short, void *context)
{
    struct http_fetch fetch = *(struct http_fetch *)context;
    ((struct http_fetch *)context)->answer = NULL;
    http_fetch_cancel(context);
    fetch.done(fetch.answer, fetch.context);
}

static void on_answer(struct evhttp_request *exchange, void *context)
{
    struct http_fetch *fetch = context;
    if (exchange && evhttp_request_get_response_code(exchange) > 0) {
        fetch->answer = read_message(exchange);
        fetch->answer->status = evhttp_request_get_response_code(exchange);
    }
    event_active(fetch->finished, EV_TIMEOUT, 0);
}

struct http_fetch *http_fetch_start(struct event_base *events, int port,
                                    const struct http_message *request, http_fetched done,
                                    void *context)
{
    struct http_fetch *fetch = g_new0(struct http_fetch, 1);
    fetch->done = done;
    fetch->context = context;
    fetch->finished = event_new(events, -1, 0, on_finished, fetch);
    fetch->connection = evhttp_connection_base_bufferevent_new(
        events, NULL, stream_new(events, NULL), "127.0.0.1", (ev_uint16_t)port);
    evhttp_connection_set_family(fetch->connection, AF_INET);
    evhttp_connection_set_timeout(fetch->connection, NEVER_SECONDS);
    evhttp_connection_set_max_headers_size(fetch->connection, MAX_HEADER_BYTES);
    evhttp_connection_set_max_body_size(fetch->connection, MAX_HTTP_BODY_BYTES);

    struct evhttp_request *exchange = evhttp_request_new(on_answer, fetch);
    struct evkeyvalq *headers = evhttp_request_get_output_headers(exchange);
    write_message(exchange, request);
    g_autofree char *host = g_strdup_printf("127.0.0.1:%d", port);
    g_autofree char *length = g_strdup_printf("%zu", g_bytes_get_size(request->body));
    if (!evhttp_find_header(headers, "Host"))
        evhttp_add_header(headers, "Host", host);
    if (g_bytes_get_size(request->body) > 0)
        evhttp_add_header(headers, "Content-Length", length);
    if (evhttp_make_request(fetch->connection, exchange, method_type(request->method),
                            request->path))
        event_active(fetch->finished, EV_TIMEOUT, 0);
    int fd = bufferevent_getfd(evhttp_connection_get_bufferevent(fetch->connection));
    if (fd >= 0)
        socket_send_at_once(fd);
    return fetch;
}
