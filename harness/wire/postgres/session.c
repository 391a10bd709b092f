/* The connection's loop, and the way in for the service's messages. */
#include "wire/postgres/session.h"

void session_await(struct session *session, struct exchange exchange, continuation answered)
{
    session->awaited = exchange;
    session->answered = answered;
}

void session_send_parked(struct session *session, continuation answered)
{
    evbuffer_add_buffer(session->decoder.to_peer, session->parked);
    if (session->parked_exchange.until == UNTIL_EXECUTED && session->failed)
        session->resume = answered; /* The server skips it without a word. */
    else
        session_await(session, session->parked_exchange, answered);
}

void session_stop_at(struct session *session, enum decode edge, continuation resume)
{
    session->edge = edge;
    session->within_step = edge == DECODE_BEFORE;
    session->resume = resume;
}

void session_release_answer(struct session *session)
{
    evbuffer_add_buffer(session->decoder.to_service, session->answer);
    evbuffer_add_buffer(session->decoder.to_service, session->completion);
    session->withholding = false;
}

void session_ready(struct session *session)
{
    session_release_answer(session);
    message_add(session->decoder.to_service, 'Z', &session->status, 1);
    session->phase = PHASE_QUERIES;
    session->failed = false;
}

static void take_copy_data(struct session *session, const struct message *message)
{
    if (message->type == 'd' && session->replication && !session->within_step &&
        replication_acknowledge(session, message))
        return;
    message_copy(session->decoder.to_peer, message);
    if (message->type != 'c' && message->type != 'f')
        return;
    session->copying = false;
    if (session->extended) /* The Flush that followed the Execute was ignored while copying. */
        message_add(session->decoder.to_peer, 'H', "", 0);
}

static void take_request(struct session *session, const struct message *message)
{
    bool passes_unread = session->phase == PHASE_AUTHENTICATION ||
                         (session->failed && message->type != 'S' && message->type != 'H');
    if (session->phase == PHASE_STARTUP) {
        startup_take(session, message);
        return;
    }
    if (session->copying) {
        take_copy_data(session, message);
        return;
    }
    switch (passes_unread ? 0 : message->type) {
    case 'Q':
        simple_query(session, message);
        return;
    case 'E':
        extended_execute(session, message);
        return;
    case 'S':
        extended_sync(session, message);
        return;
    case 'P':
    case 'B':
    case 'D':
    case 'C':
        extended_define(session, message);
        break;
    case 'H':
        session_release_answer(session);
        break;
    case 'F':
        simple_function_call(session, message);
        return;
    default:
        break;
    }
    message_copy(session->decoder.to_peer, message);
}

static bool accepts(const struct session *session, const struct message *message)
{
    if (session->phase == PHASE_AUTHENTICATION)
        return message->type == 'p';
    return !session->answered || session->copying;
}

/* Does one piece of work. FRAME_PARTIAL: there is none until more bytes come. */
static enum framing advance(struct session *session)
{
    struct decoder *decoder = &session->decoder;
    if (session->resume) {
        continuation resume = g_steal_pointer(&session->resume);
        resume(session);
        return FRAME_READY;
    }
    struct message message;
    enum framing framing = message_peek(decoder->from_peer, true, &message);
    if (framing == FRAME_READY) {
        answers_take(session, &message);
        evbuffer_drain(decoder->from_peer, message.whole.size);
    }
    if (framing != FRAME_PARTIAL)
        return framing;
    if (session->phase == PHASE_QUERIES && !session->answered && !session->withholding &&
        evbuffer_get_length(session->notifications)) {
        deliveries_notify(session);
        return FRAME_READY;
    }
    framing = message_peek(decoder->from_service, session->phase != PHASE_STARTUP, &message);
    if (framing != FRAME_READY)
        return framing;
    if (!accepts(session, &message))
        return FRAME_PARTIAL;
    take_request(session, &message);
    evbuffer_drain(decoder->from_service, message.whole.size);
    return FRAME_READY;
}

static enum decode next(struct decoder *decoder)
{
    struct session *session = (struct session *)decoder;
    session->edge = DECODE_NEED_MORE;
    enum framing framing;
    do
        framing = advance(session);
    while (framing == FRAME_READY && session->edge == DECODE_NEED_MORE);
    decoder->owes_peer = session->phase == PHASE_QUERIES && session->answered && !session->copying;
    return framing == FRAME_MALFORMED ? DECODE_MALFORMED : session->edge;
}

static void refuse(struct decoder *decoder)
{
    transaction_refuse((struct session *)decoder);
}

static void session_open(struct decoder *decoder)
{
    struct session *session = (struct session *)decoder;
    session->status = 'I';
    session->transaction.written = g_ptr_array_new_with_free_func(g_free);
    session->transaction.locked = g_ptr_array_new_with_free_func(g_free);
    session->greeting = g_byte_array_new();
    session->parked = evbuffer_new();
    session->answer = evbuffer_new();
    session->completion = evbuffer_new();
    session->notifications = evbuffer_new();
    session->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    session->portals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void session_close(struct decoder *decoder)
{
    struct session *session = (struct session *)decoder;
    g_ptr_array_unref(session->transaction.written);
    g_ptr_array_unref(session->transaction.locked);
    g_bytes_unref(session->startup);
    g_byte_array_unref(session->greeting);
    evbuffer_free(session->parked);
    evbuffer_free(session->answer);
    evbuffer_free(session->completion);
    evbuffer_free(session->notifications);
    g_hash_table_unref(session->statements);
    g_hash_table_unref(session->portals);
    g_free(session->query);
    g_clear_pointer(&session->pieces, g_array_unref);
    g_clear_pointer(&session->replication, replication_free);
}

const struct protocol postgres_protocol = {
    .size = sizeof(struct session),
    .open = session_open,
    .next = next,
    .refuse = refuse,
    .close = session_close,
    .retire = startup_retire,
};
