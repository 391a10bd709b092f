/* An HTTP exchange as plain data, so that only api.c knows the server library. */
#pragma once

#include <glib.h>

enum { MAX_BODY_BYTES = 64 * 1024 };

struct request {
    const char *method;
    const char *path;
    const char *authorization;   /* NULL if absent. */
    const char *idempotency_key; /* NULL if absent. */
    const GString *body;         /* Cut short somewhere past MAX_BODY_BYTES. */
};

struct response {
    unsigned status;
    const char *content_type;
    char *body;         /* Owned. */
    const char *header; /* One more header, or NULL. */
    const char *header_value;
};
