#include "relay/batch.h"

struct batch batch_new(size_t capacity)
{
    return (struct batch){.attempts = g_new(struct attempt, capacity)};
}

void batch_clear(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        g_free(batch->attempts[i].reason);
    g_free(batch->attempts);
}

void batch_add(struct batch *batch, const char *row, struct message message)
{
    batch->attempts[batch->count++] = (struct attempt){.row = row, .message = message};
}

size_t batch_count(const struct batch *batch, enum outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++)
        count += batch->attempts[i].outcome == outcome;
    return count;
}

void attempt_fail(struct attempt *attempt, enum outcome outcome, const char *reason)
{
    attempt->outcome = outcome;
    attempt->reason = g_utf8_make_valid(reason, -1);
}

void attempts_defer_untried(struct attempt **attempts, size_t count, const char *reason)
{
    for (size_t i = 0; i < count; i++)
        if (attempts[i]->outcome == OUTCOME_UNTRIED)
            attempt_fail(attempts[i], OUTCOME_DEFERRED, reason);
}
