/* Bounds-checked reads from bytes off the wire. A read that fails moves nothing. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const char *at;
    size_t size;
};

static inline bool cursor_take(struct cursor *input, size_t size, struct cursor *taken)
{
    if (size > input->size)
        return false;
    if (taken)
        *taken = (struct cursor){input->at, size};
    input->at += size;
    input->size -= size;
    return true;
}

/* An unsigned big-endian number of `size` bytes. */
static inline bool cursor_number(struct cursor *input, size_t size, uint64_t *number)
{
    struct cursor bytes;
    if (!cursor_take(input, size, &bytes))
        return false;
    *number = 0;
    for (size_t i = 0; i < size; i++)
        *number = *number << 8 | (uint8_t)bytes.at[i];
    return true;
}

/* Text that ends with a NUL. */
static inline bool cursor_string(struct cursor *input, const char **text)
{
    const char *end = input->size ? memchr(input->at, '\0', input->size) : NULL;
    if (!end)
        return false;
    *text = input->at;
    return cursor_take(input, (size_t)(end - input->at) + 1, NULL);
}

/* Whether the bytes are one of `words`, in either case. Those are lower case, with a space on each
 * side of each. */
static inline bool cursor_is_one_of(struct cursor word, const char *words)
{
    char padded[24] = " ";
    if (word.size == 0 || word.size > sizeof padded - 3)
        return false;
    for (size_t i = 0; i < word.size; i++)
        padded[i + 1] = g_ascii_isgraph(word.at[i]) ? g_ascii_tolower(word.at[i]) : '?';
    padded[word.size + 1] = ' ';
    return strstr(words, padded) != NULL;
}
