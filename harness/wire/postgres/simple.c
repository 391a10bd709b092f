/* The simple protocol. The server commits inside one Query, where nothing can be held, so a Query
 * is cut at each COMMIT, and statements that would commit by themselves run between our own BEGIN
 * and COMMIT. The service sees the answer that its Query would have got. */
#include "wire/postgres/session.h"

static void run_next_piece(struct session *session);

static void park(struct session *session, const char *sql, size_t size, bool ours)
{
    message_add_query(session->parked, sql, size);
    session->parked_exchange = (struct exchange){UNTIL_READY, ours};
}

static void commit_ours(struct session *session)
{
    /* After an error, this rolls back. */
    park(session, "COMMIT", strlen("COMMIT"), true);
    transaction_end(session, run_next_piece);
}

/* After COMMIT AND CHAIN no idle status says that another transaction has begun. */
static void committed(struct session *session)
{
    transaction_reset(&session->transaction);
    run_next_piece(session);
}

static void piece_ran(struct session *session)
{
    if (session->status == 'T')
        transaction_read(session, run_next_piece);
    else
        run_next_piece(session);
}

static void run_next_piece(struct session *session)
{
    if (session->failed || session->next_piece == session->pieces->len) {
        session_ready(session);
        return;
    }
    struct sql_piece *piece = &session->statement;
    *piece = g_array_index(session->pieces, struct sql_piece, session->next_piece++);
    park(session, session->query + piece->start, piece->size, false);
    session->withholding = true;
    transaction_note_statement(session);

    bool outside_block = session->status == 'I';
    if (piece->verb == VERB_COMMIT) {
        transaction_end(session, committed);
    } else if (piece->verb == VERB_PROCEDURE && outside_block) {
        transaction_call(session, run_next_piece);
    } else if (piece->verb == VERB_DATA && outside_block) {
        message_add_query(session->decoder.to_peer, "BEGIN", strlen("BEGIN"));
        session->hiding_answer = true;
        session_send_parked(session, commit_ours);
    } else {
        session_send_parked(session, piece_ran);
    }
}

void simple_query(struct session *session, const struct message *message)
{
    g_free(session->query);
    g_clear_pointer(&session->pieces, g_array_unref);
    session->query = g_strndup(message->body.at, message->body.size);
    session->pieces = sql_pieces(session->query);
    session->next_piece = 0;
    session->extended = false;
    run_next_piece(session);
}
