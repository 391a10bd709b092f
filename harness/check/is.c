/* The `is` check: one value against the one that the scenario names. */
#include "check/check.h"
#include "check/rows.h"

#include <string.h>

/* No leading zeros: PostgreSQL prints none, so "007" is text and differs from 7. */
#define NUMBER_PATTERN "^([+-]?)(?=\\.?\\d)(0|[1-9]\\d*|)(?:\\.(\\d*))?(?:[eE]([+-]?\\d{1,9}))?\\z"

/* One spelling per value, as digits and an exponent, or NULL if `text` is no number.
 * A double would call neighbouring big integers equal. */
static char *number_spelling(const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new(NUMBER_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return NULL;
    g_autofree char *digits = g_match_info_expand_references(match, "\\2\\3", NULL);
    g_autofree char *whole = g_match_info_expand_references(match, "\\2", NULL);
    g_autofree char *exponent = g_match_info_expand_references(match, "\\4", NULL);

    size_t start = strspn(digits, "0");
    size_t end = strlen(digits);
    while (end > start && digits[end - 1] == '0')
        end--;
    if (start == end)
        return g_strdup("0");
    int64_t scale = g_ascii_strtoll(exponent, NULL, 10) + (int64_t)strlen(whole) - (int64_t)end;
    return g_strdup_printf("%s%.*se%" G_GINT64_FORMAT, *text == '-' ? "-" : "", (int)(end - start),
                           digits + start, scale);
}

static bool same_truth(const char *value, const char *wanted)
{
    return (g_str_equal(value, "t") && g_ascii_strcasecmp(wanted, "true") == 0) ||
           (g_str_equal(value, "f") && g_ascii_strcasecmp(wanted, "false") == 0);
}

static bool same_value(const char *value, const char *wanted)
{
    if (!value || !wanted)
        return value == wanted;
    if (g_str_equal(value, wanted) || same_truth(value, wanted))
        return true;
    g_autofree char *number = number_spelling(value);
    g_autofree char *wanted_number = number_spelling(wanted);
    return number && g_strcmp0(number, wanted_number) == 0;
}

static void add_reading(struct trial_result *result, const char *check, const char *value)
{
    struct reading *reading = g_new0(struct reading, 1);
    reading->check = g_strdup(check);
    reading->value = g_strdup(value);
    g_ptr_array_add(result->readings, reading);
}

bool check_is(const struct check_spec *check, const json_t *rows, struct trial_result *result,
              GError **error)
{
    const json_t *row = json_array_get(rows, 0);
    if (json_array_size(rows) > 1 && result->faults_struck > 0) {
        finding_add(result, check->name, VIOLATION_INVARIANT, NULL, "expected one row, found %zu",
                    json_array_size(rows));
        return true;
    }
    if (json_array_size(rows) > 1)
        return FAIL(error, "check \"%s\": the query returned %zu rows; `is` needs one", check->name,
                    json_array_size(rows));
    if (row && json_array_size(row) != 1)
        return FAIL(error, "check \"%s\": the query returned %zu columns; `is` needs one",
                    check->name, json_array_size(row));

    g_autofree char *found = row ? row_text(row) : g_strdup("no row");
    add_reading(result, check->name, found);
    if (!row || !same_value(row_value(row, 0), check->is)) {
        g_autofree char *wanted = value_text(check->is);
        finding_add(result, check->name, VIOLATION_INVARIANT, NULL, "expected %s, found %s", wanted,
                    found);
    }
    return true;
}
