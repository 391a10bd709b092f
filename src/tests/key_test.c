#include "api/key.h"
#include "base/error.h"

#include <criterion/criterion.h>

static bool reads_as(const char *header, const char *expected)
{
    g_autofree char *key = key_parse(header, NULL);
    return g_strcmp0(key, expected) == 0;
}

Test(key, quoted_and_bare_are_the_same_key)
{
    cr_expect(reads_as("week 1", "week 1"));
    cr_expect(reads_as("\"week 1\" ", "week 1"));
    cr_expect(reads_as("\"a\\\"b\\\\c\"", "a\"b\\c"));
}

Test(key, may_have_255_bytes_not_counting_quotes)
{
    g_autofree char *longest = g_strnfill(255, 'k');
    g_autofree char *quoted = g_strdup_printf("\"%s\"", longest);
    g_autofree char *too_long = g_strnfill(256, 'k');
    cr_expect(reads_as(quoted, longest));
    cr_expect(reads_as(too_long, NULL));
}

Test(key, bad_spellings_are_refused)
{
    const char *headers[] = {"", "\"\"", "\"open", "\"a\"b", "\"a\\", "\"\\n\"", "a\tb", "\xff"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        cr_expect(reads_as(headers[i], NULL), "accepted: %s", headers[i]);
}
