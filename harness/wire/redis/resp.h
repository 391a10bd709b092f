/* RESP2 and RESP3 values, read without copying. */
#pragma once

#include "model/common.h"
#include "wire/cursor.h"

struct resp {
    char type;          /* The first byte; '_' for each kind of null. */
    struct cursor text; /* A scalar's text. An aggregate's members, still encoded. */
    struct cursor whole;
    size_t count; /* Members of an aggregate; a map counts keys and values apart. */
};

enum resp_read { RESP_VALUE, RESP_PARTIAL, RESP_MALFORMED };

/* Moves `input` past one value, on success only. Attributes are passed over. */
enum resp_read resp_read(struct cursor *input, struct resp *value);

/* Takes the next member from a copy of an aggregate's `text`. False at the end. */
bool resp_next(struct cursor *members, struct resp *member);

/* A null if there is no such member. */
struct resp resp_member(const struct resp *aggregate, size_t index);

bool resp_is(const struct resp *value, const char *word); /* In either case. */
bool resp_is_error(const struct resp *value);
bool resp_is_empty(const struct resp *value); /* Null, zero, false, or only such members. */
char *resp_string(const struct resp *value);
