/* HTTP on loopback, a whole message at a time: a server for the calls that services make, and a
 * client for the requests that they get. */
#pragma once

#include "wire/step.h"

#include <event2/event.h>

enum { MAX_HTTP_BODY_BYTES = 256 * 1024 * 1024 };

typedef struct http_message {
    char *method, *path; /* Of a request. */
    int status;          /* Of an answer. */
    GPtrArray *headers;  /* char: a name, then its value. None that concerns only one hop. */
    GBytes *body;
} HttpMessage;

struct http_message *http_message_new(const void *body, size_t size);
void http_message_free(struct http_message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpMessage, http_message_free)
void http_message_add_header(struct http_message *message, const char *name, const char *value);
const char *http_message_header(const struct http_message *message, const char *name);
struct cursor http_message_body(const struct http_message *message);

/* Each call that is handed over must be answered or reset, once. The handler owns `request`. */
struct http_server;
struct http_call;
typedef void (*http_handler)(struct http_call *call, struct http_message *request, void *context);

struct http_server *http_server_open(struct event_base *events, int *port, http_handler handler,
                                     void *context, GError **error);
void http_server_close(struct http_server *server);
void http_call_answer(struct http_call *call, const struct http_message *answer);
void http_call_reset(struct http_call *call);
bool http_call_user(struct http_call *call, uid_t *user); /* As socket_peer_user. */

/* `done` is called once, from the event loop, unless the fetch is cancelled first. It owns
 * `answer`, which is NULL if none came. By then the fetch is gone. */
struct http_fetch;
typedef void (*http_fetched)(struct http_message *answer, void *context);

bool http_method_known(const char *method);
struct http_fetch *http_fetch_start(struct event_base *events, int port,
                                    const struct http_message *request, http_fetched done,
                                    void *context);
void http_fetch_cancel(struct http_fetch *fetch);
