/* Messages of PostgreSQL's protocol 3: a type byte, a length that counts itself, and a body. */
#pragma once

#include "wire/decoder.h"

struct message {
    char type;
    struct cursor body;
    struct cursor whole;
};

enum framing { FRAME_READY, FRAME_PARTIAL, FRAME_MALFORMED };

/* Looks at a buffer's first message, and leaves it there. A connection's first has no type. */
enum framing message_peek(struct evbuffer *buffer, bool typed, struct message *message);

void message_copy(struct evbuffer *buffer, const struct message *message);
void message_add(struct evbuffer *buffer, char type, const void *body, size_t size);
void message_add_query(struct evbuffer *buffer, const char *sql, size_t size);

/* The body is a string literal, whose final NUL is part of it. */
#define MESSAGE_ADD_LITERAL(buffer, type, literal)                                                 \
    message_add(buffer, type, literal, sizeof(literal))

/* A field of an ErrorResponse, or "". */
const char *message_error_field(const struct message *message, char field);
