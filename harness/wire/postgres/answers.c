/* The server's messages: which are the service's, which are ours, and which end a wait. */
#include "wire/postgres/session.h"

/* The server itself streams a long result before it commits. */
enum { MAX_WITHHELD_BYTES = 64 * 1024 };

/* What a refused step fails with. A full disk can strike any statement at any isolation level. */
#define REFUSAL "SERROR\0VERROR\0C53100\0Mcould not extend file: No space left on device\0"

/* Below half of wal_sender_timeout's default. Turning that off would hide the keepalives too. */
#define REPLICATION_MAX_JUMP_US (25 * SECOND_US)

static void keep(struct session *session, const struct message *message)
{
    evbuffer_add_buffer(session->answer, session->completion);
    message_copy(message->type == 'C' ? session->completion : session->answer, message);
    if (!session->withholding)
        session_release_answer(session);
    else if (evbuffer_get_length(session->answer) > MAX_WITHHELD_BYTES)
        evbuffer_add_buffer(session->decoder.to_service, session->answer);
}

static void end_wait(struct session *session)
{
    session->resume = g_steal_pointer(&session->answered);
    session->awaited.ours = false;
}

static void take_ready(struct session *session, const struct message *message)
{
    if (session->hiding_answer) {
        session->hiding_answer = false;
        return;
    }
    if (message->body.size == 1)
        session->status = *message->body.at;
    if (session->status == 'I') {
        transaction_reset(&session->transaction);
        g_hash_table_remove_all(session->portals);
    }
    session->owed = 0;
    session->copying = false;
    if (session->answered)
        end_wait(session);
    else
        session_ready(session);
}

static void take_error(struct session *session, const struct message *message)
{
    /* A simple query is only reported complete once it has committed. */
    if (session->awaited.ours && !session->extended)
        buffer_clear(session->completion);
    bool fatal = !g_str_equal(message_error_field(message, 'V'), "ERROR");
    if (session->refusing && !fatal) {
        evbuffer_add_buffer(session->answer, session->completion);
        MESSAGE_ADD_LITERAL(session->answer, 'E', REFUSAL);
    } else {
        keep(session, message);
    }
    session->refusing = session->copying = false;
    session->failed = true;
    /* Class 42 has the mistakes in a statement's text. One within a routine has a context. */
    session->rejected =
        session->owed > 0 || (g_str_has_prefix(message_error_field(message, 'C'), "42") &&
                              !*message_error_field(message, 'W'));
    session->owed = 0;
    if (session->status == 'T')
        session->status = 'E';
    if (fatal || !session->answered)
        session_release_answer(session);
    else if (session->awaited.until != UNTIL_READY)
        end_wait(session);
}

static void take_completion(struct session *session, const struct message *message)
{
    struct cursor body = message->body;
    const char *tag = "";
    cursor_string(&body, &tag);
    const char *count = strrchr(tag, ' ');
    if (count && g_ascii_strtoull(count, NULL, 10) > 0) {
        session->transaction.found_rows = true;
        session->transaction.shape++;
    }
}

static void take_ours(struct session *session, const struct message *message)
{
    if (message->type == 'D' && session->on_row)
        session->on_row(session, message->body);
    /* A COMMIT can change a reported setting, and its deferred triggers can raise notices. */
    else if (message->type == 'S' || message->type == 'N')
        message_copy(session->answer, message);
    else if (message->type == '3' && session->awaited.until == UNTIL_CLOSED &&
             --session->closes_left == 0)
        end_wait(session);
}

static void take_theirs(struct session *session, const struct message *message)
{
    if (message->type == 'd' && session->replication && !session->within_step &&
        replication_deliver(session, message))
        return;
    keep(session, message);
    if (message->type == 'C')
        take_completion(session, message);
    if (message->type == 's')
        session->transaction.found_rows = true;
    if (message->type == 'W') {
        g_clear_pointer(&session->replication, replication_free);
        session->replication = replication_new(session->query ? session->query : "");
        session->decoder.max_jump_us = REPLICATION_MAX_JUMP_US;
    }
    if (message->type == 'G' || message->type == 'W') {
        session->copying = true;
        session_release_answer(session);
    }
    if (message->type == 'G') /* The completion must wait for the commit again. */
        session->withholding = true;
    if (session->answered && session->awaited.until == UNTIL_EXECUTED &&
        strchr("CIs", message->type))
        end_wait(session);
}

void answers_take(struct session *session, const struct message *message)
{
    if (session->phase == PHASE_AUTHENTICATION && message->type != 'Z')
        g_byte_array_append(session->greeting, (const guint8 *)message->whole.at,
                            (guint)message->whole.size);
    if (message->type == 'Z') {
        take_ready(session, message);
    } else if (message->type == 'E') {
        if (!simple_take_syntax(session, message))
            take_error(session, message);
    } else if (message->type == 'A') {
        message_copy(session->notifications, message);
    } else if (session->owed > 0) {
        session->owed -= strchr("123Tn", message->type) != NULL;
        keep(session, message);
    } else if (session->syntax == SYNTAX_ASKED) {
        return; /* The parser's notices will come again. */
    } else if (session->awaited.ours) {
        take_ours(session, message);
    } else if (!session->hiding_answer) {
        take_theirs(session, message);
    }
}
