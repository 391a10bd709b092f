#include "wire/postgres/message.h"

enum { LENGTH_BYTES = 4 };

enum framing message_peek(struct evbuffer *buffer, bool typed, struct message *message)
{
    size_t type_bytes = typed ? 1 : 0;
    struct cursor header = buffer_peek(buffer, type_bytes + LENGTH_BYTES);
    uint64_t type, length;
    if (!cursor_number(&header, type_bytes, &type) ||
        !cursor_number(&header, LENGTH_BYTES, &length))
        return FRAME_PARTIAL;
    if (length < LENGTH_BYTES || length > MAX_FRAME_BYTES)
        return FRAME_MALFORMED;
    if (evbuffer_get_length(buffer) < type_bytes + length)
        return FRAME_PARTIAL;
    message->type = (char)type;
    message->whole = message->body = buffer_peek(buffer, type_bytes + length);
    cursor_take(&message->body, type_bytes + LENGTH_BYTES, NULL);
    return FRAME_READY;
}

void message_copy(struct evbuffer *buffer, const struct message *message)
{
    evbuffer_add(buffer, message->whole.at, message->whole.size);
}

static void add_header(struct evbuffer *buffer, char type, size_t size)
{
    uint32_t length = GUINT32_TO_BE((uint32_t)(size + LENGTH_BYTES));
    evbuffer_add(buffer, &type, 1);
    evbuffer_add(buffer, &length, LENGTH_BYTES);
}

void message_add(struct evbuffer *buffer, char type, const void *body, size_t size)
{
    add_header(buffer, type, size);
    evbuffer_add(buffer, body, size);
}

void message_add_query(struct evbuffer *buffer, const char *sql, size_t size)
{
    add_header(buffer, 'Q', size + 1);
    evbuffer_add(buffer, sql, size);
    evbuffer_add(buffer, "", 1);
}

const char *message_error_field(const struct message *message, char field)
{
    struct cursor fields = message->body;
    for (const char *text; cursor_string(&fields, &text) && *text;)
        if (*text == field)
            return text + 1;
    return "";
}
