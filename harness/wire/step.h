/* A step while it is under way, as the wire sees it. It passes a gate twice: before its receiver
 * has it, and after. A gate that is held stays valid until it is released, which happens once. */
#pragma once

#include "model/window.h"
#include "wire/cursor.h"

struct step {
    enum step_kind kind;
    char *label;
    char *detail;
    unsigned shape; /* The same for the same code path with other values. */
    bool refusable; /* Its peer could really answer with an error. */

    /* Known once the peer has answered. */
    bool answer_was_empty;
    bool did_nothing; /* An empty poll or a rejected command: it was no step after all. */

    /* Ledger rows, which the step's maker may fill in further until the second gate. */
    json_t *rows;
    void *record; /* The watcher's own. */
};

/* Set on a row by the second gate: the peer turned it away, or had it already. */
#define ROW_DID_NOTHING "did_nothing"

/* Set on a row whose `id` was chosen by the publisher, and not by the broker or the proxy. */
#define ROW_NAMED_BY_SENDER "named_by_sender"

/* Parts of a name that look generated are blanked, so that labels stay the same from run to run. */
char *step_label(const char *name);

struct step *step_new(enum step_kind kind, const char *label, const char *detail);
void step_free(struct step *step);

/* Adds a ledger row, as ledger_set_content() fills it. The first row also adds to the step's shape,
 * and gives it its detail if it has none. */
json_t *step_add_row(struct step *step, struct cursor body, struct cursor raw);

/* Adds a row for a message whose body is these named values. Takes `fields`. */
json_t *step_add_fields(struct step *step, json_t *fields, struct cursor raw);

/* JSON text: the bytes themselves if they are JSON, else a string of them. */
json_t *ledger_json(struct cursor bytes);
json_t *ledger_bytes(struct cursor bytes); /* In base64. */

/* Stores `body` as JSON text under `name`, and `raw` unless it is that same text. Returns `row`. */
json_t *ledger_set_content(json_t *row, const char *name, struct cursor body, struct cursor raw);

/* The raw bytes of a row that has a `body`. */
char *ledger_raw(const json_t *row, size_t *size);

enum release {
    RELEASE_OPEN,   /* The step goes on. */
    RELEASE_REFUSE, /* The peer answers with an error instead. */
    RELEASE_CUT,    /* The connection is reset. */
};

struct gate {
    struct step *step;
    enum side side;
    void *owner;      /* The replica that takes the step. */
    const char *peer; /* NULL for a point. */
    void (*release)(struct gate *gate, enum release how);
};

/* Returns true to let the step pass at once, or false to hold the gate and release it later. */
typedef bool (*gate_watcher)(struct gate *gate);
