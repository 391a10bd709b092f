/* The body of a sample request, taken apart so that it can be written again with other values, or
 * with the same values spelt differently. JSON and forms have members; any other body has none. */
#pragma once

#include "scenario/node.h"
#include "scenario/scenario.h"

enum { MEMBERS_MAX = 64 };

/* A bit for each member. */
typedef uint64_t member_set;
#define MEMBER_BIT(index) ((member_set)1 << (index))

enum spelling {
    SPELLING_PLAIN,
    SPELLING_LAYOUT,  /* Another order, other spaces and other escapes. */
    SPELLING_NUMBERS, /* 10.0 for 10. */
};

struct content {
    const char *text; /* As the sample has it; NULL without a body. */
    enum landing syntax;
    struct node *root;      /* NULL if it cannot be taken apart. */
    GPtrArray *members;     /* struct node: the values that can be changed, the outermost first. */
    GPtrArray *names;       /* char: "items.0.sku" */
    const struct node *key; /* The value that is the idempotency key, if any is. No member. */
    bool partial;           /* It has more than MEMBERS_MAX. */
};

struct rewrite {
    member_set unique; /* These members move by `serial` steps, */
    unsigned serial;
    member_set changed; /* and these by one more. */
    enum spelling spelling;
    const char *key; /* In place of the content's, which NULL leaves out. */
};

/* The scenario owns what this makes. */
void content_init(struct content *content, struct scenario *scenario,
                  const struct request_spec *request);

/* Makes that member the key. False if there is no such member, or it is not text. */
bool content_take_key(struct content *content, const char *name);

/* NULL without a body. */
char *content_write(const struct content *content, struct rewrite rewrite);

/* Counts `text` up like an odometer, so that it keeps its shape: a UUID stays one. */
char *text_count_up(const char *text, unsigned steps);
