#include "wire/end.h"

#include "wire/decoder.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_BYTES = 64 * 1024, MAX_BACKLOG_BYTES = 4 * 1024 * 1024 };

/* TLS begins a connection, or follows a short request for it. No protocol here begins like it. */
enum { TLS_HANDSHAKE = 0x16, MAX_NEGOTIATION_BYTES = 16 };

struct end end_open(struct event_base *events, int fd, struct evbuffer *in, struct evbuffer *out,
                    event_callback_fn on_ready, void *context)
{
    return (struct end){.fd = fd,
                        .readable = event_new(events, fd, EV_READ | EV_PERSIST, on_ready, context),
                        .writable = event_new(events, fd, EV_WRITE, on_ready, context),
                        .in = in,
                        .out = out};
}

void end_close(struct end *end)
{
    event_free(end->readable);
    event_free(end->writable);
    g_clear_pointer(&end->tls, tls_free);
    g_clear_pointer(&end->encrypted, evbuffer_free);
    if (end->fd >= 0)
        close(end->fd);
}

static void take(struct end *end, struct cursor bytes)
{
    if (end->identity && !end->tls && end->bytes_received <= MAX_NEGOTIATION_BYTES &&
        evbuffer_get_length(end->in) == 0 && *bytes.at == TLS_HANDSHAKE) {
        end->tls = tls_new(end->identity);
        end->encrypted = evbuffer_new();
    }
    end->bytes_received += bytes.size;
    if (end->tls)
        end->hung_up |= !tls_decrypt(end->tls, bytes, end->in);
    else
        evbuffer_add(end->in, bytes.at, bytes.size);
}

bool end_receive(struct end *end)
{
    static char bytes[READ_BYTES];
    ssize_t size = recv(end->fd, bytes, sizeof bytes, 0);
    if (size > 0)
        take(end, (struct cursor){bytes, (size_t)size});
    else if (size == 0 || errno != EAGAIN)
        end->hung_up = true;
    return size > 0;
}

void end_flush(struct end *end)
{
    if (end->tls)
        tls_encrypt(end->tls, end->out, end->encrypted);
    struct evbuffer *unsent = end->tls ? end->encrypted : end->out;
    for (struct cursor bytes; (bytes = buffer_peek(unsent, READ_BYTES)).size > 0;) {
        ssize_t sent = send(end->fd, bytes.at, bytes.size, MSG_NOSIGNAL);
        if (sent < 0 && errno == EAGAIN) {
            event_add(end->writable, NULL);
            return;
        }
        evbuffer_drain(unsent, sent < 0 ? evbuffer_get_length(unsent) : (size_t)sent);
    }
}

size_t end_unsent(const struct end *end)
{
    return evbuffer_get_length(end->out) + (end->tls ? evbuffer_get_length(end->encrypted) : 0);
}

void end_throttle(struct end *end, const struct end *other, bool stopped)
{
    size_t piled = end_unsent(other) + (stopped ? evbuffer_get_length(end->in) : 0);
    if (end->hung_up || piled > MAX_BACKLOG_BYTES)
        event_del(end->readable);
    else
        event_add(end->readable, NULL);
}
