/* How a connection begins: with a new backend, or with a spare one that was started the same way.
 * A new backend costs milliseconds, mostly to fill its caches. */
#include "wire/postgres/session.h"

enum { SSL_REQUEST = 80877103, GSS_REQUEST = 80877104 };

/* The reset between trials goes by the counts that a backend has reported. */
#define REPORT_WRITES "SELECT pg_catalog.pg_stat_force_next_flush()"

static void greet(struct session *session)
{
    evbuffer_add(session->decoder.to_service, session->greeting->data, session->greeting->len);
    buffer_clear(session->notifications);
    session_ready(session);
}

void startup_take(struct session *session, const struct message *message)
{
    struct cursor body = message->body;
    uint64_t code = 0;
    cursor_number(&body, 4, &code);
    if (code == SSL_REQUEST || code == GSS_REQUEST) {
        evbuffer_add(session->decoder.to_service, code == SSL_REQUEST ? "S" : "N", 1);
        return;
    }
    g_autoptr(GBytes) earlier = session->startup;
    session->startup = g_bytes_new(message->whole.at, message->whole.size);
    if (earlier && !session->failed && g_bytes_equal(earlier, session->startup)) {
        greet(session);
        return;
    }
    if (earlier) {
        session->edge = DECODE_RECONNECT;
        session->failed = false;
        buffer_clear(session->decoder.from_peer);
        buffer_clear(session->notifications);
        g_byte_array_set_size(session->greeting, 0);
    }
    message_copy(session->decoder.to_peer, message);
    session->phase = PHASE_AUTHENTICATION;
    session_await(session, (struct exchange){UNTIL_READY, false}, session_ready);
}

static void forget_answers(struct session *session)
{
    buffer_clear(session->answer);
    session->withholding = false;
}

/* Only a backend that asked for no password can skip asking again. */
static bool was_trusted(const struct session *session)
{
    static const char authentication_ok[] = "R\0\0\0\10\0\0\0";
    return session->greeting->len >= sizeof authentication_ok &&
           memcmp(session->greeting->data, authentication_ok, sizeof authentication_ok) == 0;
}

bool startup_retire(struct decoder *decoder)
{
    struct session *session = (struct session *)decoder;
    gsize size = 0;
    const char *startup = session->startup ? g_bytes_get_data(session->startup, &size) : "";
    if (session->phase != PHASE_QUERIES || session->status != 'I' || session->answered ||
        session->resume || session->withholding || session->failed || session->owed > 0 ||
        session->transaction.touched || evbuffer_get_length(decoder->to_peer) > 0 ||
        !was_trusted(session) || memmem(startup, size, "\0replication", sizeof "\0replication"))
        return false;
    buffer_clear(decoder->from_service);
    buffer_clear(decoder->to_service);
    g_hash_table_remove_all(session->statements);
    message_add_query(decoder->to_peer, "DISCARD ALL", strlen("DISCARD ALL"));
    message_add_query(decoder->to_peer, REPORT_WRITES, strlen(REPORT_WRITES));
    session->phase = PHASE_STARTUP;
    session->hiding_answer = session->withholding = true;
    session->on_row = NULL;
    session_await(session, (struct exchange){UNTIL_READY, true}, forget_answers);
    return true;
}
