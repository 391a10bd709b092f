/* Plays any turns through a decoder, as the pump would. Each step must have both its edges and be
 * fit for a report, and nothing may depend on where the network cuts a message in two. */
#include "fuzz.h"

#include "wire/amqp/message.h"
#include "wire/kafka/cluster.h"
#include "wire/redis/resp.h"

/* Comes before each turn. Unlike a length, it survives an insertion. */
#define MARK "\n=>"

enum { LENGTH_BYTES = 4, BROKER_PORT = 19092, ROUTE_PORT = 4000 };

static const struct wire {
    struct fuzz_target target;
    const struct protocol *protocol;
    size_t length_at, uncounted_bytes; /* Of a frame. RESP has none. */
} wires[] = {
    {{"postgres", fuzz_postgres}, &postgres_protocol, 1, 1},
    {{"redis", fuzz_redis}, &redis_protocol, 0, 0},
    {{"amqp", fuzz_amqp}, &amqp_protocol, 3, 8},
    {{"kafka", fuzz_kafka}, &kafka_protocol, 0, 4},
};

struct play {
    const struct wire *wire;
    bool cuts;
    struct decoder *decoder;
    enum decode edge;
    bool within_step;
    int64_t now_us;
    struct amqp_shared amqp;
    struct kafka_cluster kafka;
    GPtrArray *notes;
    GString *steps, *to_peer, *to_service; /* All that came of it. */
};

/* A test may have a copy of the protocol, with an `open` of its own. */
static const struct wire *wire_of(const struct protocol *protocol)
{
    const struct wire *wire = wires;
    while (wire->protocol->next != protocol->next)
        wire++;
    return wire;
}

struct fuzz_target fuzz_target_of(const struct protocol *protocol)
{
    return wire_of(protocol)->target;
}

/* 0 unless the bytes begin with a whole one. */
static size_t frame_size(const struct wire *wire, struct cursor bytes)
{
    struct resp value;
    if (wire->protocol == &redis_protocol)
        return resp_read(&bytes, &value) == RESP_VALUE ? value.whole.size : 0;
    struct cursor header = bytes;
    uint64_t length;
    if (!cursor_take(&header, wire->length_at, NULL) ||
        !cursor_number(&header, LENGTH_BYTES, &length))
        return 0;
    return length + wire->uncounted_bytes <= bytes.size ? length + wire->uncounted_bytes : 0;
}

void fuzz_add_turn(GString *conversation, enum fuzz_turn turn)
{
    g_string_append_printf(conversation, MARK "%c", turn);
}

void fuzz_add_bytes(GString *conversation, const struct protocol *protocol, bool from_peer,
                    struct cursor bytes)
{
    while (bytes.size > 0) {
        size_t size = frame_size(wire_of(protocol), bytes);
        bool framed = size > 0;
        size = framed ? size : bytes.size;
        fuzz_add_turn(conversation, from_peer ? (framed ? TURN_PEER_FRAME : TURN_PEER)
                                              : (framed ? TURN_SERVICE_FRAME : TURN_SERVICE));
        g_string_append_len(conversation, bytes.at, (gssize)size);
        cursor_take(&bytes, size, NULL);
    }
}

static bool is_at_step(const struct play *play)
{
    return play->edge == DECODE_BEFORE || play->edge == DECODE_AFTER;
}

static void collect(struct evbuffer *buffer, GString *all)
{
    struct cursor bytes = buffer_peek(buffer, SIZE_MAX);
    g_string_append_len(all, bytes.at, (gssize)bytes.size);
    buffer_clear(buffer);
}

static void note_step(struct play *play)
{
    const struct step *step = play->decoder->step;
    g_assert_cmpint(step->kind, <, STEP_KIND_COUNT);
    g_assert_true(g_utf8_validate(step->label, -1, NULL));
    g_assert_true(g_utf8_validate(step->detail, -1, NULL));
    g_autofree char *rows = json_dumps(step->rows, JSON_COMPACT);
    g_assert_nonnull(rows);
    g_string_append_printf(play->steps, "%d %s %s %x %d %s\n", play->edge,
                           step_kind_names[step->kind], step->label, step->shape, step->did_nothing,
                           rows);
}

/* Up to the next edge. */
static void decode(struct play *play)
{
    struct decoder *decoder = play->decoder;
    while ((play->edge = decoder->protocol->next(decoder)) == DECODE_RECONNECT)
        continue;
    collect(decoder->to_peer, play->to_peer);
    collect(decoder->to_service, play->to_service);
    if (!is_at_step(play))
        return;
    g_assert_cmpint(play->within_step, ==, play->edge == DECODE_AFTER);
    play->within_step = !play->within_step;
    note_step(play);
}

static void free_copy(const void *bytes, size_t, void *)
{
    g_free((void *)bytes);
}

/* In memory of just their size, so that the sanitizer sees a read past their end. */
static void receive(struct play *play, struct evbuffer *into, const char *bytes, size_t size)
{
    if (size == 0)
        return;
    evbuffer_add_reference(into, g_memdup2(bytes, size), size, free_copy, NULL);
    if (play->edge == DECODE_NEED_MORE)
        decode(play);
}

static void send_bytes(struct play *play, enum fuzz_turn turn, struct cursor text)
{
    const struct wire *wire = play->wire;
    g_autofree char *bytes = g_memdup2(text.at, text.size);
    if ((turn == TURN_SERVICE_FRAME || turn == TURN_PEER_FRAME) && wire->uncounted_bytes > 0 &&
        text.size >= MAX(wire->length_at + LENGTH_BYTES, wire->uncounted_bytes)) {
        uint32_t length = GUINT32_TO_BE((uint32_t)(text.size - wire->uncounted_bytes));
        memcpy(bytes + wire->length_at, &length, LENGTH_BYTES);
    }
    bool from_peer = turn == TURN_PEER || turn == TURN_PEER_FRAME;
    struct evbuffer *into = from_peer ? play->decoder->from_peer : play->decoder->from_service;
    /* Between two frames the other side may get its turn, which is another conversation. */
    size_t first = play->cuts && evbuffer_get_length(into) == 0
                       ? frame_size(wire, (struct cursor){bytes, text.size})
                       : 0;
    size_t cut = first ? (play->to_peer->len + play->to_service->len + 1) % first : 0;
    receive(play, into, bytes, cut);
    receive(play, into, bytes + cut, text.size - cut);
}

static void connect_anew(struct play *play)
{
    const struct protocol *protocol = play->wire->protocol;
    if (play->decoder &&
        !(play->edge == DECODE_NEED_MORE && protocol->retire && protocol->retire(play->decoder)))
        g_clear_pointer(&play->decoder, decoder_free);
    if (!play->decoder)
        play->decoder = decoder_new(protocol);
    play->decoder->port = ROUTE_PORT;
    play->decoder->shared = protocol == &amqp_protocol ? (void *)&play->amqp : &play->kafka;
    play->decoder->notes = play->notes;
    play->edge = DECODE_NEED_MORE;
    play->within_step = false;
}

static void go_on(struct play *play, bool refuse)
{
    if (!is_at_step(play))
        return;
    const struct step *step = play->decoder->step;
    if (refuse && step->refusable && (play->edge == DECODE_AFTER) == (step->kind == STEP_READ))
        play->decoder->protocol->refuse(play->decoder);
    decode(play);
}

static void tick(struct play *play, bool paused, struct cursor text)
{
    struct decoder *decoder = play->decoder;
    play->now_us += (text.size ? (uint8_t)*text.at : 1) * SECOND_US;
    if (decoder->protocol->tick && !decoder->dropped)
        decoder->protocol->tick(decoder, play->now_us, paused);
    if (play->edge == DECODE_NEED_MORE)
        decode(play);
}

static void take_turn(struct play *play, enum fuzz_turn turn, struct cursor text)
{
    if (turn == TURN_RECONNECT || play->edge == DECODE_MALFORMED)
        connect_anew(play);
    if (turn == TURN_GO_ON || turn == TURN_REFUSE)
        go_on(play, turn == TURN_REFUSE);
    else if (turn == TURN_TICK || turn == TURN_PAUSED_TICK)
        tick(play, turn == TURN_PAUSED_TICK, text);
    else if (turn != TURN_RECONNECT && text.size > 0)
        send_bytes(play, turn, text);
}

static int64_t read_clock(const void *now_us)
{
    return *(const int64_t *)now_us;
}

static GString *play_all(const struct protocol *protocol, struct cursor turns, bool cuts)
{
    struct play play = {
        .wire = wire_of(protocol),
        .cuts = cuts,
        .amqp = {.password = "secret",
                 .expiries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)},
        .kafka = {BROKER_PORT, .now_us = read_clock, .clock = &play.now_us, .plays_waits = true},
        .notes = g_ptr_array_new_with_free_func(g_free),
        .steps = g_string_new(""),
        .to_peer = g_string_new(""),
        .to_service = g_string_new(""),
    };
    kafka_cluster_init(&play.kafka);
    connect_anew(&play);
    for (uint64_t turn;
         cursor_take(&turns, strlen(MARK), NULL) && cursor_number(&turns, 1, &turn);) {
        const char *end = memmem(turns.at, turns.size, MARK, strlen(MARK));
        struct cursor text = {turns.at, end ? (size_t)(end - turns.at) : turns.size};
        cursor_take(&turns, text.size, NULL);
        take_turn(&play, turn, text);
    }
    while (is_at_step(&play))
        go_on(&play, false);
    decoder_free(play.decoder);
    kafka_cluster_clear(&play.kafka);
    g_hash_table_unref(play.amqp.expiries);
    g_ptr_array_unref(play.notes);
    g_string_append_len(play.steps, play.to_peer->str, (gssize)play.to_peer->len);
    g_string_append_len(play.steps, play.to_service->str, (gssize)play.to_service->len);
    g_string_free(play.to_peer, true);
    g_string_free(play.to_service, true);
    return play.steps;
}

static void fuzz_decoder(const struct protocol *protocol, struct cursor conversation)
{
    g_autoptr(GString) whole = play_all(protocol, conversation, false);
    g_autoptr(GString) cut = play_all(protocol, conversation, true);
    g_assert_cmpstr(whole->str, ==, cut->str);
    g_assert_true(g_string_equal(whole, cut));
}

void fuzz_postgres(struct cursor conversation)
{
    fuzz_decoder(&postgres_protocol, conversation);
}

void fuzz_redis(struct cursor conversation)
{
    fuzz_decoder(&redis_protocol, conversation);
}

void fuzz_amqp(struct cursor conversation)
{
    fuzz_decoder(&amqp_protocol, conversation);
}

void fuzz_kafka(struct cursor conversation)
{
    fuzz_decoder(&kafka_protocol, conversation);
}
