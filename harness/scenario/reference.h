/* A reference is `${NAME.MEMBER}` in the user's text: an address such as `${mailer.url}`, or a
 * value from an answer such as `${save.plan.id}`. What its name means is for the caller to say. */
#pragma once

#include "model/common.h"

typedef struct reference {
    const char *start, *end;
    char *name;
    char *member; /* With dots only: `items[0].id` is held as `items.0.id`. */
    bool escaped; /* A second $ stands before it. */
} Reference;

enum { ADDRESS_PART_COUNT = 3 };
extern const char *const address_parts[ADDRESS_PART_COUNT];

/* Moves to the next one in `text`; start with zeros. After the last, nothing is held. */
bool reference_next(struct reference *reference, const char *text);
void reference_clear(struct reference *reference);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reference, reference_clear)

bool reference_is_address(const struct reference *reference);
