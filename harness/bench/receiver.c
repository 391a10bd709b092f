/* The receiver answers POSTs on a loopback port, and ticks their bodies off against the lines of a
 * file. It shares the cores with the sender, so it reads no more HTTP than it must.
 *
 * It prints its port, then "complete" once every line has come, then its counts when its standard
 * input ends. */
#include <errno.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <glib.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_REQUEST_BYTES = 4096, LISTEN_BACKLOG = 4096, INCOMPLETE = 0, MALFORMED = -1 };

struct client {
    struct event *readable;
    size_t used;
    char input[MAX_REQUEST_BYTES + 1];
};

static GHashTable *arrivals; /* From a body to how often it came. */
static unsigned missing, repeated, unexpected;

static void tick_off(const char *body, size_t size)
{
    char key[MAX_REQUEST_BYTES + 1];
    memcpy(key, body, size);
    key[size] = '\0';
    unsigned *count = g_hash_table_lookup(arrivals, key);
    if (!count)
        unexpected++;
    else if (++*count > 1)
        repeated++;
    else if (--missing == 0)
        puts("complete");
}

/* Returns the size of the request that it took from the front of `input`. */
static ssize_t take_request(const char *input, size_t size)
{
    static const char length_header[] = "\r\ncontent-length:";
    const char *head_end = strstr(input, "\r\n\r\n");
    if (!head_end)
        return INCOMPLETE;
    const char *length = strcasestr(input, length_header);
    if (!g_str_has_prefix(input, "POST ") || !length || length > head_end)
        return MALFORMED;
    size_t head_size = (size_t)(head_end - input) + strlen("\r\n\r\n");
    size_t body_size = strtoul(length + strlen(length_header), NULL, 10);
    if (body_size > size - head_size)
        return INCOMPLETE;
    tick_off(input + head_size, body_size);
    return (ssize_t)(head_size + body_size);
}

/* Returns whether the connection stays open. */
static bool serve(struct client *client, int socket)
{
    static const char answer[] = "HTTP/1.1 204 No Content\r\n\r\n";
    ssize_t got = read(socket, client->input + client->used, MAX_REQUEST_BYTES - client->used);
    if (got <= 0)
        return got < 0 && errno == EAGAIN;
    client->used += (size_t)got;
    client->input[client->used] = '\0';

    ssize_t size;
    while ((size = take_request(client->input, client->used)) > 0) {
        client->used -= (size_t)size;
        memmove(client->input, client->input + size, client->used + 1);
        if (send(socket, answer, strlen(answer), MSG_NOSIGNAL) != (ssize_t)strlen(answer))
            return false;
    }
    bool readable = size != MALFORMED && client->used < MAX_REQUEST_BYTES;
    unexpected += !readable;
    return readable;
}

static void on_readable(int socket, short, void *context)
{
    struct client *client = context;
    if (serve(client, socket))
        return;
    event_free(client->readable);
    close(socket);
    g_free(client);
}

static void on_accept(struct evconnlistener *, int socket, struct sockaddr *, int, void *loop)
{
    struct client *client = g_new0(struct client, 1);
    client->readable = event_new(loop, socket, EV_READ | EV_PERSIST, on_readable, client);
    event_add(client->readable, NULL);
}

static void on_input_end(int, short, void *loop)
{
    event_base_loopbreak(loop);
}

static bool expect_lines_of(const char *path)
{
    char *text;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return false;
    arrivals = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        g_hash_table_insert(arrivals, line, g_new0(unsigned, 1));
    missing = g_hash_table_size(arrivals);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2 || !expect_lines_of(argv[1])) {
        fputs("usage: receiver FILE, where FILE has one expected body on each line\n", stderr);
        return EXIT_FAILURE;
    }
    struct event_base *loop = event_base_new();
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    struct evconnlistener *listener = evconnlistener_new_bind(
        loop, on_accept, loop, 0, LISTEN_BACKLOG, (struct sockaddr *)&address, sizeof address);
    if (!listener ||
        getsockname(evconnlistener_get_fd(listener), (struct sockaddr *)&address, &size) != 0) {
        perror("receiver: listening");
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%u\n", ntohs(address.sin_port));
    event_base_once(loop, STDIN_FILENO, EV_READ, on_input_end, loop, NULL);
    event_base_dispatch(loop);
    printf("%u missing, %u repeated, %u unexpected\n", missing, repeated, unexpected);
    return EXIT_SUCCESS;
}
