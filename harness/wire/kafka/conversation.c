/* One Kafka connection, a request at a time, which is how the broker takes them too.
 *
 * The broker is on real time, so it is never left to wait out a long poll. It is asked to answer at
 * once, and an empty answer is parked here until the client's wait has passed on the services'
 * clock, or until there may be something to fetch. */
#include "model/result.h"
#include "wire/decoder.h"
#include "wire/kafka/exchange.h"
#include "wire/kafka/patches.h"

enum stage {
    STAGE_NEW,
    STAGE_IDLE,
    STAGE_SEND,    /* The request is next. */
    STAGE_REFUSE,  /* It is refused instead. */
    STAGE_WAIT,    /* For the answer. */
    STAGE_PARKED,  /* An empty fetch. */
    STAGE_OFFER,   /* A delivery has been announced. */
    STAGE_RELEASE, /* The answer is passed on next. */
};

enum progress { PROGRESS_MADE, PROGRESS_NONE, PROGRESS_MALFORMED };

struct conversation {
    struct decoder decoder;
    enum stage stage;
    unsigned logins; /* Answers to ours that have yet to come. */
    struct kafka_exchange exchange;
    GString *request, *answer;
    unsigned changes_seen; /* The cluster's, when the request was sent. */
    int64_t parked_until_us;
};

static const struct kafka_meaning *meaning_of(const struct kafka_exchange *exchange)
{
    static const struct kafka_meaning none, *const meanings[] = {
                                                [KAFKA_PRODUCE] = &kafka_produce,
                                                [KAFKA_FETCH] = &kafka_fetch,
                                                [KAFKA_METADATA] = &kafka_metadata,
                                                [KAFKA_OFFSET_COMMIT] = &kafka_offset_commit,
                                                [KAFKA_OFFSET_FETCH] = &kafka_offset_fetch,
                                                [KAFKA_JOIN_GROUP] = &kafka_join_group,
                                                [KAFKA_HEARTBEAT] = &kafka_sign_of_life,
                                                [KAFKA_SYNC_GROUP] = &kafka_sign_of_life,
                                                [KAFKA_CREATE_TOPICS] = &kafka_metadata,
                                                [KAFKA_INIT_PRODUCER_ID] = &kafka_init_producer_id,
                                                [KAFKA_END_TXN] = &kafka_end_txn,
                                                [KAFKA_TXN_OFFSET_COMMIT] =
                                                    &kafka_txn_offset_commit,
                                                [KAFKA_CONSUMER_GROUP_HEARTBEAT] =
                                                    &kafka_modern_heartbeat,
                                            };
    size_t key = (size_t)exchange->call.key;
    return exchange->request && key < G_N_ELEMENTS(meanings) && meanings[key] ? meanings[key]
                                                                              : &none;
}

static struct cursor bytes_of(const GString *frame)
{
    return (struct cursor){frame->str, frame->len};
}

static enum progress take_frame(struct evbuffer *input, GString *frame)
{
    struct cursor start = buffer_peek(input, KAFKA_SIZE_BYTES);
    uint64_t size;
    if (!cursor_number(&start, KAFKA_SIZE_BYTES, &size))
        return PROGRESS_NONE;
    if (size > MAX_FRAME_BYTES)
        return PROGRESS_MALFORMED;
    if (evbuffer_get_length(input) < KAFKA_SIZE_BYTES + size)
        return PROGRESS_NONE;
    g_string_set_size(frame, KAFKA_SIZE_BYTES + size);
    evbuffer_remove(input, frame->str, frame->len);
    return PROGRESS_MADE;
}

static void pass_on(GString *frame, struct evbuffer *output)
{
    evbuffer_add(output, frame->str, frame->len);
    g_string_truncate(frame, 0);
}

/* A client that offers too new an ApiVersions is told so, and asks again. */
static bool needs_reading(struct kafka_call call)
{
    const struct kafka_api *api = kafka_api(call.key);
    return !api || (api->request && call.key != KAFKA_API_VERSIONS);
}

void kafka_note_mystery(const struct kafka_exchange *exchange, const char *name)
{
    exchange->cluster->saw_mystery = true;
    exchange->cluster->changes++;
    if (exchange->notes)
        lines_add(exchange->notes,
                  "kafka: %s passed through without being understood, and has no windows", name);
}

static void note_unread(const struct kafka_exchange *exchange)
{
    if (!needs_reading(exchange->call))
        return;
    g_autofree char *number = g_strdup_printf("API %d", exchange->call.key);
    const char *known = kafka_api_name(exchange->call.key);
    g_autofree char *name =
        g_strdup_printf("%s v%d", known ? known : number, exchange->call.version);
    kafka_note_mystery(exchange, name);
    exchange->cluster->hides_work |= exchange->call.key == KAFKA_SHARE_FETCH;
}

static bool is_played(const struct kafka_exchange *exchange)
{
    return exchange->call.key == KAFKA_FETCH && exchange->cluster->plays_waits;
}

static enum decode announce(struct conversation *conversation, struct step *step)
{
    if (!step)
        return DECODE_NEED_MORE;
    step_free(conversation->decoder.step);
    conversation->decoder.step = step;
    return DECODE_BEFORE;
}

static enum progress take_request(struct conversation *conversation, enum decode *edge)
{
    struct kafka_exchange *exchange = &conversation->exchange;
    enum progress progress = take_frame(conversation->decoder.from_service, conversation->request);
    if (progress != PROGRESS_MADE)
        return progress;
    if (!kafka_read_call(bytes_of(conversation->request), &exchange->call))
        return PROGRESS_MALFORMED;
    g_clear_pointer(&exchange->answer, json_decref);
    json_decref(exchange->request);
    size_t body;
    exchange->request = kafka_read_request(exchange->call, bytes_of(conversation->request), &body);
    if (!exchange->request)
        note_unread(exchange);
    else if (is_played(exchange))
        kafka_patch_wait(exchange->request, conversation->request, body);
    const struct kafka_meaning *meaning = meaning_of(exchange);
    exchange->step = meaning->asked ? meaning->asked(exchange) : NULL;
    conversation->stage = STAGE_SEND;
    *edge = announce(conversation, exchange->step);
    return PROGRESS_MADE;
}

static enum decode send_request(struct conversation *conversation)
{
    struct kafka_exchange *exchange = &conversation->exchange;
    pass_on(conversation->request, conversation->decoder.to_peer);
    conversation->changes_seen = exchange->cluster->changes;
    conversation->stage = STAGE_WAIT;
    if (!json_object_get(exchange->request, "Acks") || kafka_number(exchange->request, "Acks") != 0)
        return DECODE_NEED_MORE;
    meaning_of(exchange)->answered(exchange);
    conversation->stage = STAGE_RELEASE;
    return exchange->step ? DECODE_AFTER : DECODE_NEED_MORE;
}

static enum decode refuse_request(struct conversation *conversation)
{
    struct kafka_exchange *exchange = &conversation->exchange;
    g_autoptr(json_t) refusal = meaning_of(exchange)->refusal(exchange);
    kafka_write_answer(exchange->call, refusal, conversation->answer);
    conversation->stage = STAGE_RELEASE;
    return DECODE_AFTER;
}

static void park_if_empty(struct conversation *conversation)
{
    const struct kafka_exchange *exchange = &conversation->exchange;
    int64_t wait_us = kafka_number(exchange->request, "MaxWaitMs") * MILLISECOND_US;
    if (wait_us <= 0 || kafka_number(exchange->request, "MinBytes") <= 0 ||
        !kafka_fetch_is_empty(exchange->answer))
        return;
    conversation->stage = STAGE_PARKED;
    conversation->parked_until_us = exchange->cluster->now_us(exchange->cluster->clock) + wait_us;
    conversation->decoder.long_poll_us = wait_us;
    conversation->decoder.long_polls++;
}

static enum decode take_answer(struct conversation *conversation)
{
    struct kafka_exchange *exchange = &conversation->exchange;
    kafka_patch_addresses(conversation->answer, exchange->cluster->port, exchange->port);
    if (exchange->call.key == KAFKA_API_VERSIONS)
        kafka_patch_versions(exchange->call, conversation->answer);
    exchange->answer = kafka_read_answer(exchange->call, bytes_of(conversation->answer), NULL);
    if (!exchange->answer)
        note_unread(exchange);
    const struct kafka_meaning *meaning = meaning_of(exchange);
    struct step *delivery = meaning->answered ? meaning->answered(exchange) : NULL;
    conversation->stage = delivery ? STAGE_OFFER : STAGE_RELEASE;
    if (is_played(exchange))
        park_if_empty(conversation);
    return exchange->step ? DECODE_AFTER : announce(conversation, delivery);
}

static enum progress await_answer(struct conversation *conversation, enum decode *edge)
{
    enum progress progress = take_frame(conversation->decoder.from_peer, conversation->answer);
    if (progress == PROGRESS_MADE && conversation->logins > 0)
        conversation->logins--;
    else if (progress == PROGRESS_MADE)
        *edge = take_answer(conversation);
    if (conversation->stage == STAGE_WAIT)
        g_string_truncate(conversation->answer, 0);
    return progress;
}

static void log_in(struct conversation *conversation)
{
    struct decoder *decoder = &conversation->decoder;
    struct kafka_cluster *cluster = conversation->exchange.cluster = decoder->shared;
    conversation->exchange.port = decoder->port;
    conversation->exchange.notes = decoder->notes;
    conversation->stage = STAGE_IDLE;
    if (!cluster->password)
        return;
    kafka_write_login(cluster, conversation->request);
    pass_on(conversation->request, decoder->to_peer);
    conversation->logins = KAFKA_LOGIN_ANSWERS;
}

static void release(struct conversation *conversation)
{
    pass_on(conversation->answer, conversation->decoder.to_service);
    conversation->decoder.long_poll_us = 0;
    conversation->stage = STAGE_IDLE;
}

/* A parked fetch makes way for another request, unless that would only be parked in its turn. */
static bool is_in_the_way(struct decoder *decoder)
{
    struct cursor waiting = buffer_peek(decoder->from_service, KAFKA_SIZE_BYTES + 2);
    uint64_t key;
    return cursor_take(&waiting, KAFKA_SIZE_BYTES, NULL) && cursor_number(&waiting, 2, &key) &&
           key != KAFKA_FETCH;
}

static enum progress advance(struct conversation *conversation, enum decode *edge)
{
    struct decoder *decoder = &conversation->decoder;
    switch (conversation->stage) {
    case STAGE_NEW:
        log_in(conversation);
        break;
    case STAGE_IDLE:
        return take_request(conversation, edge);
    case STAGE_SEND:
        *edge = send_request(conversation);
        break;
    case STAGE_REFUSE:
        *edge = refuse_request(conversation);
        break;
    case STAGE_WAIT:
        return await_answer(conversation, edge);
    case STAGE_PARKED:
        if (!is_in_the_way(decoder))
            return PROGRESS_NONE;
        conversation->stage = STAGE_RELEASE;
        break;
    case STAGE_OFFER:
        pass_on(conversation->answer, decoder->to_service);
        conversation->stage = STAGE_RELEASE;
        *edge = DECODE_AFTER;
        break;
    case STAGE_RELEASE:
        release(conversation);
        break;
    }
    return PROGRESS_MADE;
}

/* A rebalance waits for other members, and what is not understood may wait for anything. */
static bool is_answered_promptly(const struct kafka_exchange *exchange)
{
    return exchange->call.key != KAFKA_JOIN_GROUP && exchange->call.key != KAFKA_SYNC_GROUP &&
           (exchange->request || !needs_reading(exchange->call));
}

static enum decode next(struct decoder *decoder)
{
    struct conversation *conversation = (struct conversation *)decoder;
    enum decode edge = DECODE_NEED_MORE;
    enum progress progress;
    do
        progress = advance(conversation, &edge);
    while (progress == PROGRESS_MADE && edge == DECODE_NEED_MORE);
    bool waits = conversation->stage == STAGE_WAIT;
    decoder->awaits_peer = waits && is_answered_promptly(&conversation->exchange);
    decoder->owes_peer = waits && evbuffer_get_length(decoder->from_service) > 0;
    return progress == PROGRESS_MALFORMED ? DECODE_MALFORMED : edge;
}

static void tick(struct decoder *decoder, int64_t now_us, bool paused)
{
    struct conversation *conversation = (struct conversation *)decoder;
    if (!paused && conversation->stage == STAGE_PARKED &&
        (now_us >= conversation->parked_until_us ||
         conversation->changes_seen != conversation->exchange.cluster->changes))
        release(conversation);
}

static void refuse(struct decoder *decoder)
{
    ((struct conversation *)decoder)->stage = STAGE_REFUSE;
}

static void conversation_open(struct decoder *decoder)
{
    struct conversation *conversation = (struct conversation *)decoder;
    conversation->request = g_string_new("");
    conversation->answer = g_string_new("");
    conversation->exchange.positions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void conversation_close(struct decoder *decoder)
{
    struct conversation *conversation = (struct conversation *)decoder;
    g_string_free(conversation->request, true);
    g_string_free(conversation->answer, true);
    g_hash_table_unref(conversation->exchange.positions);
    json_decref(conversation->exchange.request);
    json_decref(conversation->exchange.answer);
}

const struct protocol kafka_protocol = {
    .size = sizeof(struct conversation),
    .open = conversation_open,
    .next = next,
    .refuse = refuse,
    .close = conversation_close,
    .tick = tick,
};
