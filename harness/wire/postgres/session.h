/* One PostgreSQL connection. It goes in lock-step: each statement is answered before the next is
 * passed on, so the state of the transaction is always known. Just before a transaction ends, the
 * server is asked in-band whether it wrote, and what.
 *
 * The work is a chain of continuations. Each ends by waiting for the server, by stopping at a
 * step's edge, or by returning, which takes the service's next message. */
#pragma once

#include "wire/postgres/message.h"
#include "wire/postgres/sql.h"

struct session;
typedef void (*continuation)(struct session *session);

enum until {
    UNTIL_READY,    /* ReadyForQuery. */
    UNTIL_EXECUTED, /* The end of one Execute, or an error. */
    UNTIL_CLOSED,   /* The last CloseComplete of our own extended statement, or an error. */
};

/* What is sent to the server in one go, and how its answer ends. */
struct exchange {
    enum until until;
    bool ours; /* The service did not send it, and sees nothing of its answer but an error. */
};

struct transaction {
    bool touched;    /* A statement that may write has run. */
    bool has_id;     /* It wrote, or locked a row. */
    bool found_rows; /* Since the last read step. */
    unsigned shape;
    GPtrArray *written, *locked; /* Names of tables. */
};

struct session {
    struct decoder decoder;
    enum { PHASE_STARTUP, PHASE_AUTHENTICATION, PHASE_QUERIES } phase;
    char status; /* As in ReadyForQuery: 'I'dle, in a 'T'ransaction block, or in one with an
                    'E'rror. */
    struct transaction transaction;

    bool within_step;      /* Steps do not nest, so copy data then passes unread. */
    enum decode edge;      /* Where to stop now, if anywhere. */
    continuation resume;   /* Runs next. */
    continuation answered; /* Runs when `awaited` ends. Non-NULL while waiting for the server. */
    struct exchange awaited;
    void (*on_row)(struct session *session, struct cursor row); /* For our own statement. */
    unsigned closes_left;
    bool hiding_answer; /* To a query of ours that was sent ahead, such as BEGIN. */

    /* The service's next message, parked while the server is asked about the transaction. */
    struct evbuffer *parked;
    struct exchange parked_exchange;
    continuation after_commit, after_read;
    bool refusing; /* The next error is the one that we caused. */

    /* The answer is kept back until the service asks for it or the transaction has ended. */
    struct evbuffer *answer;
    struct evbuffer *completion; /* Its last CommandComplete, which a failed commit takes back. */
    bool withholding;

    bool extended; /* The current statement came by Execute. */
    bool failed;   /* An error has come. In the extended protocol the server skips to Sync. */
    bool rejected; /* That error came before the statement began to run. */
    bool copying;  /* The service sends data although we wait. */
    unsigned owed; /* Answers to the service's Parse, Bind, Describe and Close that are to come. */
    struct sql_piece statement;

    char *query; /* The simple query, in pieces. */
    GArray *pieces;
    unsigned next_piece;
    enum { SYNTAX_UNASKED, SYNTAX_ASKED, SYNTAX_GOOD, SYNTAX_BAD } syntax; /* Of the whole. */
    GHashTable *statements, *portals; /* By name: struct sql_piece. */

    GBytes *startup;      /* The message that the backend was started with... */
    GByteArray *greeting; /* ...and its answer, to give again when it is a spare. */

    struct evbuffer *notifications;
    struct replication *replication;
};

/* session.c */
void session_await(struct session *session, struct exchange exchange, continuation answered);
void session_send_parked(struct session *session, continuation answered);
void session_stop_at(struct session *session, enum decode edge, continuation resume);
void session_release_answer(struct session *session);
void session_ready(struct session *session);

/* startup.c */
void startup_take(struct session *session, const struct message *message);
bool startup_retire(struct decoder *decoder);

/* answers.c */
void answers_take(struct session *session, const struct message *message);

/* simple.c, extended.c */
void simple_query(struct session *session, const struct message *message);
void simple_function_call(struct session *session, const struct message *message);
/* False if the error is the service's to see. */
bool simple_take_syntax(struct session *session, const struct message *error);
void extended_define(struct session *session, const struct message *message);
void extended_execute(struct session *session, const struct message *message);
void extended_sync(struct session *session, const struct message *message);

/* transaction.c */
void transaction_reset(struct transaction *transaction);
void transaction_note_statement(struct session *session);
/* Sends the parked message, which ends the transaction: as a commit step if that wrote. */
void transaction_end(struct session *session, continuation then);
/* Sends the parked message as a commit step, whatever it turns out to do. */
void transaction_call(struct session *session, continuation then);
/* Makes a read step of the statement that has just run, if it found rows. */
void transaction_read(struct session *session, continuation then);
void transaction_refuse(struct session *session);

/* deliveries.c */
void deliveries_notify(struct session *session);
struct replication *replication_new(const char *command);
void replication_free(struct replication *replication);
/* These return false if the CopyData is no step, and is the caller's to pass on. */
bool replication_deliver(struct session *session, const struct message *message);
bool replication_acknowledge(struct session *session, const struct message *message);
