/* One `idempotent` check while a trial plays it: sends its requests, and counts their effects. */
#pragma once

#include "check/contract/contract.h"
#include "trial/contract/contract.h"

/* What the clean run finds out about the API, for the trials in which a fault gets in the way. */
struct habits {
    int64_t first_unit; /* The first operation may make more, such as its customer. */
    int64_t lag_us;     /* From an answer to its effect. */
    bool renewable;     /* Further operations can be made from the sample, */
    member_set unique;  /* by changing these members. */
    bool forgetful;     /* It keeps keys for less than was guessed. */
};

struct play {
    struct trial *trial;
    struct docket docket;
    struct habits habits;
    GPtrArray *entries, *responses, *lists; /* All that was sent and heard. */
    int64_t count;                          /* Of effects, when the last response was over. */
    int64_t owed;                           /* An undecided operation may yet add this much. */
    unsigned operations;                    /* That took effect. */
    unsigned keys, serials;                 /* Used so far. */
    unsigned faults_seen;
    int64_t count_at_fault; /* -1 until it is known. */
    bool stopped;           /* No further case can be judged. */

    struct variation first;
    const struct answer *first_answer;
    struct variation other; /* A change of content that the API accepts, if `key` is set. */
};

enum manner {
    SEND_ONCE,     /* One try, without windows. */
    SEND_REPLAY,   /* With windows. It retries only after a fault: nothing else can be running. */
    SEND_RETRYING, /* With windows. */
    SEND_TWINS,    /* The same, twice at once. */
};

struct play *play_new(struct trial *trial, const struct check_spec *check);
bool play_count(struct play *play, int64_t *count);
bool play_is_idle(struct trial *trial,
                  void *unused); /* A goal: no request or fault is under way. */

/* Waits for the answer, for the faults to end, and for the effect if `is_new` and it succeeded.
 * NULL stops the play. */
const struct response *play_send(struct play *play, const char *name, struct variation variation,
                                 enum manner manner, bool is_new);

/* After time has passed without requests. Rows that were pruned meanwhile do no harm. */
bool play_finds_no_late_effect(struct play *play);

/* The two as one, for the requests of one key. */
const struct response *play_join(struct play *play, const struct response *first,
                                 const struct response *second);

/* A new key, and content that no operation has had if the API insists on that. */
struct variation play_new_operation(struct play *play);

/* cases.c: those that need no fault. */
void play_other_content(struct play *play);
void play_spelling(struct play *play);
void play_other_caller(struct play *play);
void play_no_key(struct play *play);
void play_expiry(struct play *play);
