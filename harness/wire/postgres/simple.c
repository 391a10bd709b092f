/* The simple protocol. The server commits inside one Query, where nothing can be held, so a Query
 * is cut at each COMMIT, and statements that would commit by themselves run between our own BEGIN
 * and COMMIT. The service sees the answer that its Query would have got. */
#include "wire/postgres/session.h"

/* The server parses a whole Query before it runs any of it. With this in front it does only that,
 * and then fails without a line in its log. Unlike a SELECT, a SHOW takes no snapshot. */
#define PARSE_ONLY "SET LOCAL log_min_messages = panic; SHOW crashwindow;"
#define GOOD_SYNTAX " 42704 42501 25p02 " /* No such setting, not allowed, or aborted before. */
#define SAVE "SAVEPOINT crashwindow;"
#define RESTORE "ROLLBACK TO crashwindow; RELEASE crashwindow"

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

static void begin_ours(struct session *session)
{
    message_add_query(session->decoder.to_peer, "BEGIN", strlen("BEGIN"));
    session->hiding_answer = true;
}

/* An Execute that no Sync has followed commits along with the next Query. */
static bool follows_execute(const struct session *session)
{
    return session->status == 'I' && session->transaction.touched;
}

static void run_parked(struct session *session)
{
    enum verb verb = session->statement.verb;
    bool outside_block = session->status == 'I';
    bool needs_block = follows_execute(session)
                           ? verb == VERB_DATA || verb == VERB_OTHER || verb == VERB_COMMIT
                           : verb == VERB_DATA && outside_block;
    session->withholding = true;
    transaction_note_statement(session);
    if (needs_block)
        begin_ours(session);
    if (verb == VERB_COMMIT)
        transaction_end(session, committed);
    else if (verb == VERB_PROCEDURE && outside_block)
        transaction_call(session, run_next_piece);
    else
        session_send_parked(session, needs_block ? commit_ours : piece_ran);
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
    run_parked(session);
}

/* Only the parser's errors have a position in the text. */
bool simple_take_syntax(struct session *session, const struct message *error)
{
    if (session->syntax != SYNTAX_ASKED)
        return false;
    const char *code = message_error_field(error, 'C');
    session->syntax = *message_error_field(error, 'P') ? SYNTAX_BAD
                      : cursor_is_one_of((struct cursor){code, strlen(code)}, GOOD_SYNTAX)
                          ? SYNTAX_GOOD
                          : SYNTAX_UNASKED;
    return session->syntax != SYNTAX_UNASKED;
}

static void run_if_good(struct session *session)
{
    bool bad = session->syntax == SYNTAX_BAD;
    session->syntax = SYNTAX_UNASKED;
    if (!bad) {
        run_next_piece(session);
        return;
    }
    park(session, session->query, strlen(session->query), false); /* For the right position. */
    session_send_parked(session, session_ready);
}

static void restore_block(struct session *session)
{
    if (session->syntax != SYNTAX_GOOD) {
        run_if_good(session);
        return;
    }
    park(session, RESTORE, strlen(RESTORE), true);
    session_send_parked(session, run_if_good);
}

static void ask_syntax(struct session *session)
{
    bool in_block = session->status == 'T';
    g_autofree char *sql = g_strconcat(in_block ? SAVE : "", PARSE_ONLY, session->query, NULL);
    session->syntax = SYNTAX_ASKED;
    park(session, sql, strlen(sql), true);
    session_send_parked(session, in_block ? restore_block : run_if_good);
}

static void take_query(struct session *session, struct cursor sql)
{
    g_free(session->query);
    g_clear_pointer(&session->pieces, g_array_unref);
    session->query = g_strndup(sql.at, sql.size);
    session->pieces = sql_pieces(session->query);
    session->next_piece = 0;
    session->extended = false;
}

void simple_query(struct session *session, const struct message *message)
{
    take_query(session, message->body);
    if (session->pieces->len > 1 && !follows_execute(session))
        ask_syntax(session);
    else
        run_next_piece(session);
}

void simple_function_call(struct session *session, const struct message *message)
{
    take_query(session, (struct cursor){"", 0});
    session->next_piece = session->pieces->len;
    session->statement = (struct sql_piece){.verb = VERB_DATA};
    message_copy(session->parked, message);
    session->parked_exchange = (struct exchange){UNTIL_READY, false};
    run_parked(session);
}
