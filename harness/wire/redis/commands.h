/* What Redis commands mean as steps, and the messages that they carry. */
#pragma once

#include "wire/redis/resp.h"
#include "wire/step.h"

/* Adds ledger rows to the step. `answer` is NULL for a step that is known from its command. */
typedef void (*message_reader)(struct step *step, const struct resp *command,
                               const struct resp *answer);

struct command {
    const char *names; /* Lower case, with a space on each side of each. */
    /* STEP_KIND_COUNT: no step. Reads and deliveries are known from the answer, the rest from the
     * command. */
    enum step_kind kind;
    bool empty_answer_did_nothing;
    message_reader read_messages;
};

/* A command that is not known is taken for a write: a needless window is cheaper than a missed one.
 */
const struct command *command_find(const struct resp *command);
extern const struct command any_write;

bool command_is(const struct resp *command, const char *names);
bool command_runs_script(const struct resp *command);

/* Whether the answer is an error that left everything as it was. */
bool command_was_rejected(const struct resp *command, const struct resp *answer);

/* For a step that carries no message. It is not the key, which often holds a generated id. */
char *command_label(const struct resp *command);

/* A hash of the words of its key that do not look generated. */
unsigned command_key_shape(const struct resp *command);

/* How long the server may wait before it answers, or 0 for no limit. */
int64_t command_long_poll_us(const struct resp *command);

/* A pushed pub/sub message. */
void command_read_push(struct step *step, const struct resp *push);
