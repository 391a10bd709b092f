/* Just enough SQL to know where a transaction can end. What a statement wrote is the server's to
 * say: functions and CTEs hide writes from any reading of the text. */
#pragma once

#include "model/common.h"

enum verb {
    VERB_OTHER, /* Settings and commands that refuse to run in a transaction block. */
    VERB_DATA,  /* May write, and does the same inside a block. */
    VERB_BEGIN,
    VERB_COMMIT,
    VERB_ROLLBACK,
    VERB_SAVEPOINT,
    VERB_PROCEDURE, /* May commit by itself when it runs outside a block. */
};

enum { SQL_NAME_BYTES = 64 };

/* One statement, or a run of statements that no COMMIT or ROLLBACK divides. */
struct sql_piece {
    size_t start, size;
    enum verb verb; /* Of a run: its last transaction control, else VERB_DATA if it has any. */
    bool chains;    /* COMMIT AND CHAIN. */
    unsigned shape; /* A hash that leaves out literal values. */
    char subject[SQL_NAME_BYTES]; /* The first table or procedure that it names. */
};

/* A GArray of struct sql_piece, never empty. Each COMMIT is a piece of its own. */
GArray *sql_pieces(const char *text);
