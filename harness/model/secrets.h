/* The secrets that this process knows, and the one function that takes them out of text.
 *
 * A lane hides them in each trial's result after the checks have spoken and before it leaves the
 * lane. So no verdict depends on it, and no report, in whatever format, ever holds one. There is
 * one set for the process, which works on one scenario at a time. */
#pragma once

#include "model/result.h"

#define SECRET_MASK "[hidden]"

enum secret_life {
    SECRET_OF_SCENARIO, /* The same in every trial. */
    SECRET_OF_TRIAL,    /* Seen on the wire. */
    SECRET_LIFE_COUNT,
};

void secrets_forget(enum secret_life life);

/* Reports show this name anyway. If a password equals it, hiding it would give that away. Call it
 * before the password is noted; it lasts for the scenario. */
void secrets_exempt(const char *name);

/* Notes `value` if its name, which may be NULL, says that it is secret; else the secrets in it. */
void secrets_note(enum secret_life life, const char *name, const char *value);
void secrets_note_variable(const char *name, const char *value);

/* The same for each string in `json`, under the name of its member. */
void secrets_note_json(enum secret_life life, json_t *json);

/* A copy without colour codes, in which SECRET_MASK stands for each secret that was noted, or is
 * written like one. That includes what is left of a secret in an excerpt. */
char *secrets_hide(const char *text);
void secrets_hide_in_error(GError *error);

/* Hides them in all of a trial's text but the names that schedules and causes are made of. */
void secrets_hide_in_trial(struct trial_result *trial);

/* A copy of a label with `_` for each secret in a path. It is the same in every trial. */
char *secrets_hide_in_label(const char *label);
