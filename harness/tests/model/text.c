/* Durations, excerpts and vocabularies as people read them. */
#include "model/words.h"

#include <criterion/criterion.h>

static void expect_text(char *actual, const char *expected)
{
    cr_expect_str_eq(actual, expected, "got \"%s\", not \"%s\"", actual, expected);
    g_free(actual);
}

Test(text, a_duration_has_at_most_two_units)
{
    expect_text(duration_text(0), "0s");
    expect_text(duration_text(40), "40us");
    expect_text(duration_text(250400), "250ms");
    expect_text(duration_text(1500 * MILLISECOND_US), "1s 500ms");
    expect_text(duration_text(HOUR_US + 5 * MINUTE_US + 9 * SECOND_US), "1h 5m");
    expect_text(duration_text(HOUR_US + 9 * SECOND_US), "1h");
    expect_text(duration_text(25 * HOUR_US), "1d 1h");
}

Test(text, an_excerpt_is_one_line_of_valid_text)
{
    expect_text(text_excerpt("a\n\033[b\xc2\x9b", 7, 80), "a  [b ");
    expect_text(text_excerpt("a\0b\xff", 4, 80), "a\uFFFDb\uFFFD");
    expect_text(text_excerpt(NULL, 0, 80), "");
}

Test(text, an_excerpt_is_cut_between_characters)
{
    expect_text(text_excerpt("ééé", 6, 3), "ééé");
    expect_text(text_excerpt("éééé", 8, 3), "ééé…");
    expect_text(text_excerpt("😀😀😀😀😀", 20, 2), "😀😀…");
}

Test(text, any_bytes_make_a_json_string)
{
    g_autoptr(json_t) json = json_text("a\0\n\xff", 4);
    cr_assert_str_eq(json_string_value(json), "a\uFFFD\n\uFFFD");
}

static const char *const keys[] = {"", "run", "replicas", "restart", "expect_violation"};

Test(words, a_slip_finds_its_word)
{
    cr_expect_str_eq(words_nearest(keys, 5, "rnu"), "run");
    cr_expect_str_eq(words_nearest(keys, 5, "Replica"), "replicas");
    cr_expect_str_eq(words_nearest(keys, 5, "expect"), "expect_violation");
}

Test(words, a_stranger_finds_none)
{
    cr_expect_null(words_nearest(keys, 5, "image"));
    cr_expect_null(words_nearest(keys, 5, ""));
    cr_expect_eq(words_index(keys, 5, ""), -1);
}

Test(words, a_refusal_offers_the_nearest_and_the_rest)
{
    g_autoptr(GError) error = NULL;
    cr_assert_eq(words_choose(keys, 4, "restrat", "key", &error), -1);
    cr_assert_str_eq(error->message, "unknown key \"restrat\"; did you mean \"restart\"? "
                                     "Expected run, replicas or restart");
}
