/* Targets that take any bytes, and abort if a property breaks. libFuzzer drives them for minutes,
 * and the ordinary tests for a moment. The tests' own inputs are the seeds of both. */
#pragma once

#include "wire/decoder.h"

typedef void (*fuzz_function)(struct cursor input);

/* A conversation is a list of turns, each written by `fuzz_add_turn` or `fuzz_add_bytes`. */
void fuzz_postgres(struct cursor conversation);
void fuzz_redis(struct cursor conversation);
void fuzz_amqp(struct cursor conversation);
void fuzz_kafka(struct cursor conversation);

void fuzz_schedule(struct cursor text);
/* The scenario, then its files of messages, then its env files, with a NUL between them. */
void fuzz_scenario(struct cursor texts);

struct fuzz_target {
    const char *name;
    fuzz_function run;
};

enum fuzz_turn {
    TURN_SERVICE = 's', /* It sends the bytes that follow. */
    TURN_PEER = 'p',
    TURN_SERVICE_FRAME = 'S', /* Likewise, but their length field is put right first. */
    TURN_PEER_FRAME = 'P',
    TURN_GO_ON = 'g',
    TURN_REFUSE = 'r',
    TURN_TICK = 't',
    TURN_PAUSED_TICK = 'T',
    TURN_RECONNECT = 'c', /* The service hangs up, and another connects. */
};

struct fuzz_target fuzz_target_of(const struct protocol *protocol);
void fuzz_add_turn(GString *conversation, enum fuzz_turn turn);
void fuzz_add_bytes(GString *conversation, const struct protocol *protocol, bool from_peer,
                    struct cursor bytes);

/* Saves the input under $FUZZ_SEEDS, if that is set. */
void fuzz_keep_seed(const char *target_name, struct cursor input);

/* Keeps the seed, and runs it and so many damaged copies, which are the same in every run. */
void fuzz_shake(struct fuzz_target target, struct cursor seed, unsigned copies);

/* GLib only logs a broken precondition, such as a NULL for a string. */
void fuzz_abort_at_warnings(void);
