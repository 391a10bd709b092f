/* "02.1.0000017.0/01.1.0000003.1": each part has a fixed width. */
#include "explore/rank.h"

#include <stdlib.h>

enum { TURN_LAST_DIGIT = 11, GENERATION_DIGIT = 13 };

char *rank_new(unsigned depth, unsigned tier, unsigned turn, const char *parent)
{
    return g_strdup_printf("%02u.%u.%07u.0%s%s", depth, tier, turn, *parent ? "/" : "", parent);
}

static char *count_up(const char *rank, size_t last_digit)
{
    char *next = g_strdup(rank), *digit = next + last_digit;
    while (*digit == '9')
        *digit-- = '0';
    g_assert(*digit != '.');
    ++*digit;
    return next;
}

char *rank_next_turn(const char *rank)
{
    return count_up(rank, TURN_LAST_DIGIT);
}

char *rank_next_generation(const char *rank)
{
    return count_up(rank, GENERATION_DIGIT);
}

unsigned rank_depth(const char *rank)
{
    return (unsigned)strtoul(rank, NULL, 10);
}
