/* JSON for the inside of a page. */
#pragma once

#include "model/common.h"

/* Takes `json`. No `<` is written as such, so no text can end the element that it stands in. */
void append_json(GString *html, json_t *json);

/* Strings of any bytes, without control characters. clean_lines() keeps line breaks and tabs. */
json_t *clean_text(const char *text);
json_t *clean_lines(const char *text);

/* Values that are written once, and named by their position. Position 0 holds null. */
typedef struct shared {
    GHashTable *positions;
    GString *text; /* The values, with commas between them. */
} Shared;

struct shared shared_new(void);
void shared_clear(struct shared *shared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shared, shared_clear)

/* Takes `json`, and returns its position. */
unsigned share(struct shared *shared, json_t *json);
