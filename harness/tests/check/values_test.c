/* `is`, `none` and `same_as_clean`. */
#include "fixture.h"

TestSuite(values, .init = fixture_open, .fini = fixture_close);

static const struct check_spec total = {.name = "total"};

static bool holds(const char *rows, const char *wanted)
{
    guint before = result->findings->len;
    struct check_spec check = {.name = "total", .is = (char *)wanted};
    cr_assert(check_is(&check, rows_of(rows), result, NULL));
    return result->findings->len == before;
}

static void expect_shape_error(const char *rows, const char *message)
{
    g_autoptr(GError) error = NULL;
    cr_assert_not(check_is(&total, rows_of(rows), result, &error));
    cr_expect_str_eq(error->message, message);
}

Test(values, a_number_equals_its_other_spellings)
{
    const char *pairs[][2] = {
        {"3", "3.0"},     {"3.500", "3.5"}, {"1e+20", "100000000000000000000"},
        {"-0", "0.00"},   {"0.5", ".5"},    {"0.0015", "1.5E-3"},
        {"-12.0", "-12"}, {"100", "+100.0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        cr_expect(holds(pairs[i][0], pairs[i][1]), "%s is %s", pairs[i][0], pairs[i][1]);
}

Test(values, different_values_differ_however_close)
{
    const char *pairs[][2] = {{"9007199254740993", "9007199254740992"},
                              {"0.1", "0.10000000000000000001"},
                              {"30", "3"},
                              {"0.3", "3"},
                              {"-3", "3"},
                              {"007", "7"},
                              {".", "0"},
                              {"3x", "3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        cr_expect_not(holds(pairs[i][0], pairs[i][1]), "%s is not %s", pairs[i][0], pairs[i][1]);
}

Test(values, true_and_false_match_what_postgres_prints)
{
    cr_expect(holds("t", "true") && holds("f", "False"));
    cr_expect_not(holds("f", "true") || holds("t", "false"));
}

Test(values, null_matches_only_null)
{
    cr_expect(holds("NULL", NULL));
    cr_expect_not(holds("NULL", "NULL") || holds("NULL", "0") || holds("0", NULL));
}

Test(values, a_wrong_value_names_both)
{
    holds("2", "3");
    expect_findings("invariant: expected 3, found 2");
}

Test(values, no_row_is_a_finding_even_when_null_is_wanted)
{
    holds("", NULL);
    expect_findings("invariant: expected NULL, found no row");
}

Test(values, the_value_is_kept_as_a_reading)
{
    holds("3", "3");
    cr_assert_eq(result->readings->len, 1);
    cr_expect_str_eq(((struct reading *)result->readings->pdata[0])->value, "3");
}

Test(values, two_rows_are_the_scenarios_mistake)
{
    expect_shape_error("1 1", "check \"total\": the query returned 2 rows; `is` needs one");
}

Test(values, two_columns_are_the_scenarios_mistake)
{
    expect_shape_error("1,1", "check \"total\": the query returned 2 columns; `is` needs one");
}

Test(values, none_holds_without_rows)
{
    check_none(&total, rows_of(""), result);
    expect_findings("");
}

Test(values, none_counts_all_rows_and_shows_a_few)
{
    check_none(&total, rows_of("a,NULL b,1 c,1 d,1 e,1 f,1 g,1"), result);
    expect_findings("invariant: expected no rows, found 7, first (a, NULL)");
    cr_expect_str_eq(first_finding()->subject, "a");
    cr_expect_eq(first_finding()->witnesses->len, 5);
}

Test(values, same_as_clean_ignores_order)
{
    check_same_as_clean(&total, rows_of("b,2 a,1 a,1"), rows_of("a,1 a,1 b,2"), result);
    expect_findings("");
}

Test(values, same_as_clean_counts_repeats)
{
    check_same_as_clean(&total, rows_of("a a"), rows_of("a"), result);
    expect_findings(
        "invariant: found a, which the clean run did not have (1 extra row, 0 missing)");
}

Test(values, same_as_clean_notices_a_missing_row)
{
    check_same_as_clean(&total, rows_of("a"), rows_of("a b"), result);
    expect_findings("invariant: the clean run had b, which is missing (0 extra rows, 1 missing)");
}

Test(values, same_as_clean_keeps_columns_apart)
{
    check_same_as_clean(&total, rows_of("a,bc"), rows_of("ab,c"), result);
    expect_findings(
        "invariant: found (a, bc) where the clean run had (ab, c) (1 extra row, 1 missing)");
}

Test(values, same_as_clean_tells_null_from_the_empty_string)
{
    check_same_as_clean(&total, json_of("[['']]"), rows_of("NULL"), result);
    expect_findings("invariant: found '' where the clean run had NULL (1 extra row, 1 missing)");
}
