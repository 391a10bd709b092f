#include "talk.h"

#include "tests/fuzz/fuzz.h"

static bool is_at_step(enum decode edge)
{
    return edge == DECODE_BEFORE || edge == DECODE_AFTER;
}

static char *describe(const struct decoder *decoder, enum decode edge)
{
    if (!is_at_step(edge))
        return g_strdup(edge == DECODE_MALFORMED ? "malformed" : "");
    const struct step *step = decoder->step;
    return g_strdup_printf("%s %s %s%s", edge == DECODE_BEFORE ? "before" : "after",
                           step_kind_names[step->kind], step->label,
                           step->did_nothing ? ", which did nothing" : "");
}

/* Whether the input was long enough to be cut there. */
static bool feed(struct decoder *decoder, struct evbuffer *into, struct evbuffer *bytes, size_t cut,
                 enum decode *edge)
{
    bool was_cut = cut < evbuffer_get_length(bytes);
    for (size_t size = cut; evbuffer_get_length(bytes) > 0; size = evbuffer_get_length(bytes)) {
        evbuffer_remove_buffer(bytes, into, size);
        if (*edge == DECODE_NEED_MORE)
            *edge = decoder->protocol->next(decoder);
    }
    return was_cut;
}

static bool play(struct decoder *decoder, const struct notation *notation, const struct move *moves,
                 size_t cut, GString *seed)
{
    bool was_cut = false;
    enum decode edge = DECODE_NEED_MORE;
    struct evbuffer *bytes = evbuffer_new();
    for (const struct move *move = moves; move->mover != END; move++) {
        g_autoptr(GString) got = g_string_new("");
        if (move->mover == SERVICE || move->mover == PEER) {
            notation->write(bytes, move->text);
            fuzz_add_bytes(seed, decoder->protocol, move->mover == PEER,
                           buffer_peek(bytes, SIZE_MAX));
            was_cut |=
                feed(decoder, move->mover == PEER ? decoder->from_peer : decoder->from_service,
                     bytes, cut, &edge);
            continue;
        }
        if (move->mover == GO_ON || move->mover == REFUSE) {
            cr_assert(is_at_step(edge), "move %td: there is no step", move - moves);
            fuzz_add_turn(seed, move->mover == REFUSE ? TURN_REFUSE : TURN_GO_ON);
            if (move->mover == REFUSE)
                decoder->protocol->refuse(decoder);
            edge = decoder->protocol->next(decoder);
            continue;
        }
        if (move->mover == STOPS) {
            g_autofree char *place = describe(decoder, edge);
            g_string_append(got, place);
        } else {
            struct evbuffer *out =
                move->mover == PEER_GETS ? decoder->to_peer : decoder->to_service;
            notation->read(got, buffer_peek(out, SIZE_MAX));
            buffer_clear(out);
        }
        if (!g_str_equal(got->str, move->text))
            cr_assert_fail("move %td, cut at %zu:\nwanted %s\ngot    %s", move - moves, cut,
                           move->text, got->str);
    }
    evbuffer_free(bytes);
    return was_cut;
}

void talk(const struct protocol *protocol, const struct notation *notation,
          const struct move *moves)
{
    enum { DAMAGED_COPIES = 50 };
    g_autoptr(GString) seed = g_string_new("");
    for (size_t cut = 0, more = true; more; cut++) {
        struct decoder *decoder = decoder_new(protocol);
        more = play(decoder, notation, moves, cut, g_string_truncate(seed, 0));
        decoder_free(decoder);
    }
    fuzz_shake(fuzz_target_of(protocol), (struct cursor){seed->str, seed->len}, DAMAGED_COPIES);
}

static void add_text(GString *seed, const struct protocol *protocol,
                     const struct notation *notation, bool from_peer, const char *text)
{
    struct evbuffer *bytes = evbuffer_new();
    notation->write(bytes, text);
    fuzz_add_bytes(seed, protocol, from_peer, buffer_peek(bytes, SIZE_MAX));
    evbuffer_free(bytes);
}

void babble(const struct protocol *protocol, const struct notation *notation, const char *opening,
            const char *const *pieces, size_t count)
{
    enum { CONVERSATIONS = 300, TURNS = 30, DAMAGED_COPIES = 2, RARELY = 16 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < CONVERSATIONS; i++) {
        g_autoptr(GString) seed = g_string_new("");
        for (unsigned turn = 0; turn < TURNS; turn++) {
            if (turn == 0 || g_rand_int(random) % RARELY == 0) {
                fuzz_add_turn(seed, TURN_RECONNECT);
                add_text(seed, protocol, notation, false, opening);
            }
            add_text(seed, protocol, notation, g_rand_boolean(random),
                     pieces[g_rand_int(random) % count]);
            if (g_rand_int(random) % RARELY == 0)
                fuzz_add_turn(seed, g_rand_boolean(random) ? TURN_TICK : TURN_PAUSED_TICK);
            for (int edge = 0; edge < SIDE_COUNT; edge++)
                fuzz_add_turn(seed, g_rand_boolean(random) ? TURN_GO_ON : TURN_REFUSE);
        }
        fuzz_shake(fuzz_target_of(protocol), (struct cursor){seed->str, seed->len}, DAMAGED_COPIES);
    }
}
