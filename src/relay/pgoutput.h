/* Decodes the frames of a logical replication stream that carries pgoutput, version 1. No I/O. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct frame {
    enum { FRAME_OTHER, FRAME_BEGIN, FRAME_INSERT, FRAME_COMMIT, FRAME_KEEPALIVE } kind;
    guint64 position;  /* Commit: just past it. Keepalive: how far the server has read. */
    bool wants_answer; /* Keepalive. */
    char **columns;    /* Insert: the row as text, with "" for null. The caller frees it. */
};

/* False if the frame is malformed. */
bool pgoutput_decode(const char *bytes, size_t size, struct frame *frame);
