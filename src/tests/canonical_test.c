#include "api/canonical.h"
#include "base/error.h"

#include <criterion/criterion.h>
#include <math.h>

static void expect_form(const char *text, const char *expected)
{
    g_autoptr(json_t) value = canonical_parse(text, strlen(text), NULL);
    cr_assert(value, "refused: %s", text);
    g_autofree char *form = canonical_form(value);
    cr_expect(g_str_equal(form, expected), "%s became %s, not %s", text, form, expected);
}

static void expect_refusal(const char *text, enum error_code code)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) value = canonical_parse(text, strlen(text), &error);
    cr_expect(!value && g_error_matches(error, PRACTICE_ERROR, code), "%s", text);
}

Test(canonical, numbers_are_written_as_ecmascript_writes_them)
{
    expect_form("[0, -0.0, 10, 10.0, 1e1, -1.50, 0.1]", "[0,0,10,10,10,-1.5,0.1]");
    expect_form("[1e20, 1e21, 1.25e22]", "[100000000000000000000,1e+21,1.25e+22]");
    expect_form("[1e-6, 1e-7, -1.5e-7]", "[0.000001,1e-7,-1.5e-7]");
    expect_form("[5e-324, 1.7976931348623157e308]", "[5e-324,1.7976931348623157e+308]");
    expect_form("[9007199254740992, 0.30000000000000004]",
                "[9007199254740992,0.30000000000000004]");
}

/* 2^-44 rounds to ...801e-14 at 16 digits, which is another double. */
Test(canonical, a_power_of_two_gets_its_shortest_digits)
{
    expect_form("5.6843418860808015e-14", "5.684341886080802e-14");
}

Test(canonical, any_double_reads_back_unchanged)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        double number = ldexp(g_rand_double(random), g_rand_int_range(random, -1070, 1024));
        g_autoptr(json_t) value = json_real(number);
        g_autofree char *form = canonical_form(value);
        cr_assert(g_ascii_strtod(form, NULL) == number, "%a became %s", number, form);
    }
}

/* By code point, and so by UTF-8 byte, U+FFFD would come before the violin. */
Test(canonical, names_sort_by_utf16_unit)
{
    expect_form("{\"\\ufffd\": 1, \"\\ud83c\\udfbb\": 2, \"b\": {\"z\": 3, \"\": 4}, \"B\": 5}",
                "{\"B\":5,\"b\":{\"\":4,\"z\":3},\"\U0001F3BB\":2,\"\uFFFD\":1}");
}

Test(canonical, strings_keep_only_the_escapes_they_need)
{
    expect_form("\"\\u0041\\/\\u00e9\\u001F\\u0009\\\"\\\\\"", "\"A/\u00e9\\u001f\\t\\\"\\\\\"");
}

Test(canonical, what_the_form_would_blur_is_refused)
{
    expect_refusal("{\"a\": 1, \"\\u0061\": 2}", ERROR_DUPLICATE_MEMBER);
    expect_refusal("[9007199254740993]", ERROR_UNSAFE_NUMBER);
    expect_refusal("{\"a\": -9007199254740993}", ERROR_UNSAFE_NUMBER);
    expect_refusal("123456789012345678901234567890", ERROR_UNSAFE_NUMBER);
    expect_refusal("1e400", ERROR_UNSAFE_NUMBER);
    expect_refusal("\"\\ud800\"", ERROR_MALFORMED_JSON);
}

static char *read_vector(const char *folder, const char *side, const char *name)
{
    g_autofree char *path = g_build_filename(folder, side, name, NULL);
    char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

/* JCS_VECTORS names the testdata folder of github.com/cyberphone/json-canonicalization. */
Test(canonical, matches_the_published_vectors)
{
    const char *folder = g_getenv("JCS_VECTORS");
    if (!folder || !*folder)
        cr_skip_test("JCS_VECTORS is not set");
    g_autofree char *inputs = g_build_filename(folder, "input", NULL);
    g_autoptr(GDir) names = g_dir_open(inputs, 0, NULL);
    int count = 0;
    for (const char *name; names && (name = g_dir_read_name(names)); count++) {
        g_autofree char *input = read_vector(folder, "input", name);
        g_autofree char *output = read_vector(folder, "output", name);
        expect_form(input, output);
    }
    cr_assert(count > 0, "no vectors in %s", inputs);
}
