/* Looks words up in a vocabulary, and finds the nearest by edit distance. */
#include "model/words.h"

#include <string.h>

enum { WORD_MAX = 64 };

int words_index(const char *const *words, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (*words[i] && strcmp(words[i], word) == 0)
            return (int)i;
    return -1;
}

/* Insertions, deletions, changes and swaps of neighbours. Case is free. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    unsigned char cost[WORD_MAX + 1][WORD_MAX + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int change = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            int gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            int best = MIN(gap, cost[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_size][b_size];
}

const char *words_nearest(const char *const *words, size_t count, const char *word)
{
    size_t size = strlen(word), least = SIZE_MAX;
    const char *nearest = NULL;
    for (size_t i = 0; i < count && size <= WORD_MAX; i++) {
        size_t other = strlen(words[i]);
        if (other == 0 || other > WORD_MAX)
            continue;
        size_t distance = edit_distance(word, size, words[i], other);
        size_t shorter = MIN(size, other);
        bool same_stem = shorter >= 3 && g_ascii_strncasecmp(word, words[i], shorter) == 0;
        if ((same_stem || distance <= (MAX(size, other) + 1) / 3) && distance < least) {
            least = distance;
            nearest = words[i];
        }
    }
    return nearest;
}

char *words_list(const char *const *words, size_t count)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (*words[i] && list->len > 0)
            g_string_append(list, i + 1 == count ? " or " : ", ");
        g_string_append(list, words[i]);
    }
    return g_string_free(list, false);
}

int words_choose(const char *const *words, size_t count, const char *word, const char *noun,
                 GError **error)
{
    int index = words_index(words, count, word);
    if (index >= 0)
        return index;

    g_autofree char *shown = text_excerpt(word, strlen(word), WORD_MAX);
    g_autofree char *list = words_list(words, count);
    const char *nearest = words_nearest(words, count, word);
    if (nearest)
        (void)FAIL(error, "unknown %s \"%s\"; did you mean \"%s\"? Expected %s", noun, shown,
                   nearest, list);
    else if (*list)
        (void)FAIL(error, "unknown %s \"%s\"; expected %s", noun, shown, list);
    else
        (void)FAIL(error, "unknown %s \"%s\"; none is declared", noun, shown);
    return -1;
}
