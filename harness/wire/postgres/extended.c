/* The extended protocol. Outside a transaction block, Sync is the commit. Named statements carry
 * their SQL only once, so what it said is remembered by name. */
#include "wire/postgres/session.h"

static void remember(GHashTable *table, const char *name, const struct sql_piece *statement)
{
    g_hash_table_insert(table, g_strdup(name), g_memdup2(statement, sizeof *statement));
}

/* SQL's own PREPARE and DECLARE make names that no Parse or Bind has shown. */
static const struct sql_piece *recall(GHashTable *table, const char *name)
{
    static const struct sql_piece unknown = {.verb = VERB_DATA};
    const struct sql_piece *statement = g_hash_table_lookup(table, name);
    return statement ? statement : &unknown;
}

void extended_define(struct session *session, const struct message *message)
{
    session->owed++;
    struct cursor body = message->body;
    const char *name, *source;
    if (!cursor_string(&body, &name))
        return;
    if (message->type == 'P' && cursor_string(&body, &source)) {
        g_autoptr(GArray) pieces = sql_pieces(source);
        remember(session->statements, name, &g_array_index(pieces, struct sql_piece, 0));
    } else if (message->type == 'B' && cursor_string(&body, &source)) {
        remember(session->portals, name, recall(session->statements, source));
    } else if (message->type == 'C' && *name == 'S') {
        g_hash_table_remove(session->statements, name + 1);
    }
}

/* No ReadyForQuery tells the status in the middle of a pipeline. */
static void track_status(struct session *session)
{
    const struct sql_piece *statement = &session->statement;
    if (session->failed)
        return;
    if (statement->verb == VERB_COMMIT || statement->verb == VERB_ROLLBACK) {
        session->status = statement->chains ? 'T' : 'I';
        transaction_reset(&session->transaction);
    } else if (statement->verb == VERB_BEGIN || statement->verb == VERB_SAVEPOINT) {
        session->status = 'T';
    }
}

static void take_next_message(struct session *)
{
}

static void statement_ran(struct session *session)
{
    track_status(session);
    if (session->status == 'T')
        transaction_read(session, take_next_message);
}

void extended_execute(struct session *session, const struct message *message)
{
    struct cursor body = message->body;
    const char *portal = "";
    cursor_string(&body, &portal);
    session->statement = *recall(session->portals, portal);
    session->extended = session->withholding = true;
    transaction_note_statement(session);

    message_copy(session->parked, message);
    message_add(session->parked, 'H', "", 0);
    session->parked_exchange = (struct exchange){UNTIL_EXECUTED, false};
    if (session->statement.verb == VERB_COMMIT)
        transaction_end(session, track_status);
    else if (session->statement.verb == VERB_PROCEDURE && session->status == 'I')
        transaction_call(session, track_status);
    else
        session_send_parked(session, statement_ran);
}

void extended_sync(struct session *session, const struct message *message)
{
    session->extended = session->withholding = true;
    message_copy(session->parked, message);
    session->parked_exchange = (struct exchange){UNTIL_READY, false};
    if (session->status == 'I')
        transaction_end(session, session_ready);
    else
        session_send_parked(session, session_ready);
}
