#include "talk.h"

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
                 size_t cut)
{
    bool was_cut = false;
    enum decode edge = DECODE_NEED_MORE;
    struct evbuffer *bytes = evbuffer_new();
    for (const struct move *move = moves; move->mover != END; move++) {
        g_autoptr(GString) got = g_string_new("");
        if (move->mover == SERVICE || move->mover == PEER) {
            notation->write(bytes, move->text);
            was_cut |=
                feed(decoder, move->mover == PEER ? decoder->from_peer : decoder->from_service,
                     bytes, cut, &edge);
            continue;
        }
        if (move->mover == GO_ON || move->mover == REFUSE) {
            cr_assert(is_at_step(edge), "move %td: there is no step", move - moves);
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
    for (size_t cut = 0, more = true; more; cut++) {
        struct decoder *decoder = decoder_new(protocol);
        more = play(decoder, notation, moves, cut);
        decoder_free(decoder);
    }
}

static bool digests(struct decoder *decoder, GRand *random)
{
    enum decode edge;
    while (is_at_step(edge = decoder->protocol->next(decoder))) {
        bool can_refuse = (edge == DECODE_AFTER) == (decoder->step->kind == STEP_READ);
        if (decoder->step->refusable && can_refuse && g_rand_boolean(random))
            decoder->protocol->refuse(decoder);
    }
    return edge == DECODE_NEED_MORE;
}

void babble(const struct protocol *protocol, const struct notation *notation, const char *opening,
            const char *const *pieces, size_t count)
{
    enum { CONVERSATIONS = 3000, TURNS = 40, DAMAGE_ONE_IN = 20 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct evbuffer *bytes = evbuffer_new();
    for (unsigned i = 0; i < CONVERSATIONS; i++) {
        struct decoder *decoder = decoder_new(protocol);
        notation->write(decoder->from_service, opening);
        for (unsigned turn = 0; turn < TURNS && digests(decoder, random); turn++) {
            notation->write(bytes, pieces[g_rand_int(random) % count]);
            if (g_rand_int(random) % DAMAGE_ONE_IN == 0)
                evbuffer_pullup(bytes, -1)[g_rand_int(random) % evbuffer_get_length(bytes)] =
                    (unsigned char)g_rand_int(random);
            evbuffer_add_buffer(g_rand_boolean(random) ? decoder->from_service : decoder->from_peer,
                                bytes);
        }
        decoder_free(decoder);
    }
    evbuffer_free(bytes);
}
