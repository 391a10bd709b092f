/* Plays a conversation through a decoder, with each input cut in two at every byte. Then it
 * is a seed for the decoder's fuzz target. */
#pragma once

#include "wire/decoder.h"

#include <criterion/criterion.h>

enum mover {
    END,
    SERVICE,      /* It sends these bytes. */
    PEER,         /* Likewise. */
    PEER_GETS,    /* Exactly these bytes, since it was last asked. */
    SERVICE_GETS, /* Likewise. */
    STOPS,        /* The decoder is at this edge, such as "before commit a", or "malformed". */
    GO_ON,
    REFUSE,
};

struct move {
    enum mover mover;
    const char *text;
};

/* Turns a move's text into bytes, and bytes into text to compare with it. */
struct notation {
    void (*write)(struct evbuffer *bytes, const char *text);
    void (*read)(GString *text, struct cursor bytes);
};

void talk(const struct protocol *protocol, const struct notation *notation,
          const struct move *moves);

/* Gives the fuzz target random conversations, in which either side sends any of these pieces. */
void babble(const struct protocol *protocol, const struct notation *notation, const char *opening,
            const char *const *pieces, size_t count);
