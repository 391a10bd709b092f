#include "relay/pgoutput.h"

/* Reading past the end yields nothing and sets `overrun`, so one check at the end is enough. */
struct cursor {
    const char *at;
    size_t left;
    bool overrun;
};

static const char *take(struct cursor *cursor, size_t size)
{
    if (size > cursor->left) {
        *cursor = (struct cursor){.overrun = true};
        return NULL;
    }
    const char *taken = cursor->at;
    cursor->at += size;
    cursor->left -= size;
    return taken;
}

static guint64 take_number(struct cursor *cursor, size_t size)
{
    const char *bytes = take(cursor, size);
    guint64 number = 0;
    for (size_t i = 0; bytes && i < size; i++)
        number = number << 8 | (guint8)bytes[i];
    return number;
}

static char **take_columns(struct cursor *cursor)
{
    size_t count = take_number(cursor, 2);
    char **columns = g_new0(char *, count + 1);
    for (size_t i = 0; i < count && !cursor->overrun; i++) {
        size_t size = take_number(cursor, 1) == 't' ? take_number(cursor, 4) : 0;
        columns[i] = size > 0 ? g_strndup(take(cursor, size), size) : g_strdup("");
    }
    return columns;
}

static void decode_change(struct cursor *cursor, struct frame *frame)
{
    switch (take_number(cursor, 1)) {
    case 'B':
        frame->kind = FRAME_BEGIN;
        break;
    case 'I':
        frame->kind = FRAME_INSERT;
        take(cursor, 4 + 1); /* The table, which can only be the outbox, and a marker. */
        frame->columns = take_columns(cursor);
        break;
    case 'C':
        frame->kind = FRAME_COMMIT;
        take(cursor, 1 + 8); /* Flags, and where the commit record starts. */
        frame->position = take_number(cursor, 8);
        break;
    default:
        break;
    }
}

bool pgoutput_decode(const char *bytes, size_t size, struct frame *frame)
{
    struct cursor cursor = {.at = bytes, .left = size};
    *frame = (struct frame){.kind = FRAME_OTHER};
    guint64 type = take_number(&cursor, 1);
    if (type == 'k') {
        frame->kind = FRAME_KEEPALIVE;
        frame->position = take_number(&cursor, 8);
        take(&cursor, 8); /* The server's clock. */
        frame->wants_answer = take_number(&cursor, 1) != 0;
    } else if (type == 'w') {
        take(&cursor, 8 + 8 + 8); /* Two positions and the server's clock. */
        decode_change(&cursor, frame);
    }
    if (cursor.overrun)
        g_clear_pointer(&frame->columns, g_strfreev);
    return !cursor.overrun;
}
