/* A batch is the messages of one dispatch, each aggregate's in order, and what became of each. */
#pragma once

#include "base/message.h"

#include <glib.h>
#include <stdbool.h>

enum outcome {
    OUTCOME_UNTRIED,
    OUTCOME_CONFIRMED, /* The receiver said that it has the message. */
    OUTCOME_DEFERRED,  /* It said "not now", or nothing: it may even have the message. */
    OUTCOME_REFUSED,   /* It said that it will never take this message. */
};

struct attempt {
    const char *row; /* outbox.id */
    struct message message;
    enum outcome outcome;
    char *reason; /* Why it was not confirmed. */
};

typedef struct batch {
    struct attempt *attempts;
    size_t count;
} Batch;

struct batch batch_new(size_t capacity);
void batch_clear(struct batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

/* Borrows the strings. */
void batch_add(struct batch *batch, const char *row, struct message message);
size_t batch_count(const struct batch *batch, enum outcome outcome);

void attempt_fail(struct attempt *attempt, enum outcome outcome, const char *reason);
void attempts_defer_untried(struct attempt **attempts, size_t count, const char *reason);
