/* A step is one thing a service does that the outside can see. A window is a place for a fault,
 * just before or after a step, under a name that is the same from run to run. */
#pragma once

#include "model/common.h"

enum step_kind {
    STEP_COMMIT,
    STEP_READ,
    STEP_PUBLISH,
    STEP_DELIVER,
    STEP_ACK,
    STEP_CALL,
    STEP_REPLY,
    STEP_WRITE,
    STEP_POINT,
    STEP_KIND_COUNT,
};

enum side {
    SIDE_BEFORE, /* The receiver has not got it. */
    SIDE_AFTER,  /* The receiver applied it; the sender has not heard. */
    SIDE_COUNT,
};

extern const char *const step_kind_names[STEP_KIND_COUNT];
extern const char *const side_names[SIDE_COUNT];

struct window {
    char *service;
    unsigned replica; /* From 1. With 0, `n` counts over all replicas and any of them may be hit. */
    enum side side;
    enum step_kind step;
    char *label;
    unsigned n; /* From 1: the how-manyth effective step of this kind and label. */
};

/* `relay:after-publish:plans:1`, percent-escaped so that a shell needs no quotes for it. */
char *window_text(const struct window *window);

/* The reverse. On success the caller owns the strings, and frees them with window_clear(). */
bool window_parse(const char *text, struct window *window, GError **error);
void window_clear(struct window *window);
