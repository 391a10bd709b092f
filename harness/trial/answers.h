/* The answers that later entries take values from, as in `${login.token}`. */
#pragma once

#include "trial/state.h"

/* Keeps a request's final answer. With NULL it got none, and an older one no longer counts. */
void answers_keep(struct trial *trial, const char *name, const struct http_message *answer);

/* What the entry sends, with its references filled in. NULL if it cannot be sent: then the trial
 * has an error, or the entry's client has given up. */
struct http_message *answers_fill_request(struct trial *trial, const struct entry *entry);
char *answers_fill_publish(struct trial *trial, const struct entry *entry);
