/* Words are a fixed vocabulary: fault names, keys, the names in a scenario. A word that is not in
 * it gets the same kind of answer everywhere: the nearest valid one, and the choices.
 * Empty words are placeholders in a table, and are never offered. */
#pragma once

#include "model/common.h"

/* The position of `word`, or -1. */
int words_index(const char *const *words, size_t count, const char *word);

/* The word that `word` is probably a slip for, or NULL if none is close. */
const char *words_nearest(const char *const *words, size_t count, const char *word);

/* "kill, cut or error" */
char *words_list(const char *const *words, size_t count);

/* As words_index, but -1 comes with the error
 * `unknown NOUN "kil"; did you mean "kill"? Expected kill, cut or error`. */
int words_choose(const char *const *words, size_t count, const char *word, const char *noun,
                 GError **error);

/* The ending that `count` gives an English noun, for "%u trial%s". */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
