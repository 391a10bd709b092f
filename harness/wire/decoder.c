#include "wire/decoder.h"

struct decoder *decoder_new(const struct protocol *protocol)
{
    struct decoder *decoder = g_malloc0(protocol->size);
    decoder->protocol = protocol;
    decoder->from_service = evbuffer_new();
    decoder->to_peer = evbuffer_new();
    decoder->from_peer = evbuffer_new();
    decoder->to_service = evbuffer_new();
    protocol->open(decoder);
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    decoder->protocol->close(decoder);
    step_free(decoder->step);
    evbuffer_free(decoder->from_service);
    evbuffer_free(decoder->to_peer);
    evbuffer_free(decoder->from_peer);
    evbuffer_free(decoder->to_service);
    g_free(decoder);
}

struct step *decoder_begin_step(struct decoder *decoder, enum step_kind kind, const char *label,
                                const char *detail)
{
    step_free(decoder->step);
    decoder->step = step_new(kind, label, detail);
    return decoder->step;
}

struct cursor buffer_peek(struct evbuffer *buffer, size_t size)
{
    size = MIN(size, evbuffer_get_length(buffer));
    return (struct cursor){size ? (const char *)evbuffer_pullup(buffer, (ssize_t)size) : "", size};
}

void buffer_clear(struct evbuffer *buffer)
{
    evbuffer_drain(buffer, evbuffer_get_length(buffer));
}
