#include "api/canonical.h"

#include "base/error.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static bool check(json_t *value, int depth, GError **error)
{
    json_int_t integer = json_integer_value(value);
    if (integer > MAX_SAFE_INTEGER || integer < -MAX_SAFE_INTEGER)
        return fail(error, ERROR_UNSAFE_NUMBER, "%lld is beyond 2^53: send it as a string",
                    integer);
    if (depth == MAX_DEPTH && (json_is_array(value) || json_is_object(value)))
        return fail(error, ERROR_TOO_DEEP, "JSON may be nested %d deep", MAX_DEPTH);

    for (size_t i = 0; i < json_array_size(value); i++)
        if (!check(json_array_get(value, i), depth + 1, error))
            return false;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!check(json_object_iter_value(at), depth + 1, error))
            return false;
    return true;
}

static enum error_code code_of(const json_error_t *problem)
{
    switch (json_error_code(problem)) {
    case json_error_duplicate_key:
        return ERROR_DUPLICATE_MEMBER;
    case json_error_numeric_overflow:
        return ERROR_UNSAFE_NUMBER;
    case json_error_stack_overflow:
        return ERROR_TOO_DEEP;
    default:
        return ERROR_MALFORMED_JSON;
    }
}

json_t *canonical_parse(const char *text, size_t size, GError **error)
{
    json_error_t problem;
    g_autoptr(json_t) value =
        json_loadb(text, size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
    if (!value)
        g_set_error(error, PRACTICE_ERROR, code_of(&problem), "at byte %d: %s", problem.position,
                    problem.text);
    return value && check(value, 0, error) ? g_steal_pointer(&value) : NULL;
}

/* The number significand * 10^exponent. */
struct decimal {
    guint64 significand;
    int exponent;
};

static struct decimal rounded(double number, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits - 1, number);
    struct decimal decimal = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (g_ascii_isdigit(*at))
            decimal.significand = 10 * decimal.significand + g_ascii_digit_value(*at);
    decimal.exponent = (int)strtol(at + 1, NULL, 10) - (digits - 1);
    return decimal;
}

static bool reads_back(struct decimal decimal, double number)
{
    char text[40];
    snprintf(text, sizeof text, "%" G_GUINT64_FORMAT "e%d", decimal.significand, decimal.exponent);
    return g_ascii_strtod(text, NULL) == number;
}

static struct decimal shortest(double number)
{
    for (int digits = 1; digits < DBL_DECIMAL_DIG; digits++) {
        struct decimal nearest = rounded(number, digits);
        if (reads_back(nearest, number))
            return nearest;
        /* Doubles are twice as far apart above a power of two, so the farther one may still fit. */
        struct decimal above = {nearest.significand + 1, nearest.exponent};
        if (reads_back(above, number))
            return above;
    }
    return rounded(number, DBL_DECIMAL_DIG);
}

/* As ECMAScript prints a number. */
static void write_number(GString *out, double number)
{
    static const char zeros[] = "00000000000000000000";
    struct decimal decimal = shortest(fabs(number));
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" G_GUINT64_FORMAT, decimal.significand);
    int point = count + decimal.exponent; /* How many digits come before the decimal point. */

    if (number < 0)
        g_string_append_c(out, '-');
    if (point > 21 || point <= -6)
        g_string_append_printf(out, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1,
                               point - 1);
    else if (point >= count)
        g_string_append_printf(out, "%s%.*s", digits, point - count, zeros);
    else if (point > 0)
        g_string_append_printf(out, "%.*s.%s", point, digits, digits + point);
    else
        g_string_append_printf(out, "0.%.*s%s", -point, zeros, digits);
}

static void write_string(GString *out, const char *text)
{
    static const char special[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    g_string_append_c(out, '"');
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            g_string_append_printf(out, "\\%c", letters[found - special]);
        else if ((unsigned char)*text < ' ')
            g_string_append_printf(out, "\\u%04x", *text);
        else
            g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

static int by_utf16_units(const void *left_name, const void *right_name)
{
    g_autofree gunichar2 *left = g_utf8_to_utf16(left_name, -1, NULL, NULL, NULL);
    g_autofree gunichar2 *right = g_utf8_to_utf16(right_name, -1, NULL, NULL, NULL);
    size_t i = 0;
    while (left[i] && left[i] == right[i])
        i++;
    return left[i] - right[i];
}

static void write_value(GString *out, json_t *value);

static void write_object(GString *out, json_t *object)
{
    g_autoptr(GList) names = NULL;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        names = g_list_prepend(names, (char *)json_object_iter_key(at));
    names = g_list_sort(names, by_utf16_units);

    g_string_append_c(out, '{');
    for (const GList *name = names; name; name = name->next) {
        if (name != names)
            g_string_append_c(out, ',');
        write_string(out, name->data);
        g_string_append_c(out, ':');
        write_value(out, json_object_get(object, name->data));
    }
    g_string_append_c(out, '}');
}

static void write_array(GString *out, json_t *array)
{
    g_string_append_c(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        write_value(out, json_array_get(array, i));
    }
    g_string_append_c(out, ']');
}

static void write_value(GString *out, json_t *value)
{
    if (json_is_object(value))
        write_object(out, value);
    else if (json_is_array(value))
        write_array(out, value);
    else if (json_is_string(value))
        write_string(out, json_string_value(value));
    else if (json_is_number(value))
        write_number(out, json_number_value(value));
    else if (json_is_boolean(value))
        g_string_append(out, json_is_true(value) ? "true" : "false");
    else
        g_string_append(out, "null");
}

char *canonical_form(json_t *value)
{
    GString *out = g_string_new(NULL);
    write_value(out, value);
    return g_string_free(out, false);
}
