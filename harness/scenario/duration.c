/* A duration is one or more numbers, each with its unit. */
#include "scenario/scenario.h"

#include "model/words.h"

#include <string.h>

enum { DURATION_MAX_DAYS = 366 };

static const char *const unit_names[] = {"ms", "s", "m", "h", "d"};
static const int64_t unit_us[] = {MILLISECOND_US, SECOND_US, MINUTE_US, HOUR_US, G_TIME_SPAN_DAY};

/* Adds one number and unit to the total, and moves past them. */
static bool add_part(const char **cursor, double *total_us)
{
    char *end;
    double number = g_ascii_strtod(*cursor, &end);
    if (end == *cursor || end != *cursor + strspn(*cursor, "0123456789."))
        return false;
    end += strspn(end, " ");
    g_autofree char *name = g_strndup(end, strcspn(end, "0123456789 "));
    int unit = words_index(unit_names, G_N_ELEMENTS(unit_names), name);
    if (unit < 0)
        return false;
    *total_us += number * (double)unit_us[unit];
    end += strlen(name);
    *cursor = end + strspn(end, " ");
    return true;
}

bool duration_parse(const char *text, int64_t *duration_us, GError **error)
{
    double total_us = 0.5; /* Rounds to the nearest microsecond. */
    const char *cursor = text;
    do {
        if (!add_part(&cursor, &total_us))
            return FAIL(error,
                        "\"%s\" is not a duration; expected a number and a unit (ms, s, m, h or "
                        "d), such as 30s or 1h30m",
                        text);
    } while (*cursor);
    if (total_us >= (double)(DURATION_MAX_DAYS * G_TIME_SPAN_DAY + 1))
        return FAIL(error, "\"%s\" is longer than the limit of %dd", text, DURATION_MAX_DAYS);
    *duration_us = (int64_t)total_us;
    return true;
}
