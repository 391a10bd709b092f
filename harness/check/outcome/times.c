#include "check/outcome/times.h"

#include "check/rows.h"

#include <string.h>

/* If midnight falls between two runs, "in a month" or "in two working days" moves by this much. */
#define SLACK_US (HOUR_US * 24 * 4)

struct moment {
    int64_t at_us;
    const char *text;
};

/* ISO 8601, or seconds or milliseconds since 1970. The day is precise enough. */
static bool read_time(const char *text, int64_t *at_us)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    if ((digits == 10 || digits == 13) && (!text[digits] || text[digits] == '.')) {
        *at_us = g_ascii_strtoll(text, NULL, 10) * (digits == 10 ? SECOND_US : MILLISECOND_US);
        return true;
    }
    g_autofree char *midnight = g_strdup_printf("%.10sT00:00:00Z", text);
    g_autoptr(GDateTime) day =
        digits == 4 && text[4] == '-' ? g_date_time_new_from_iso8601(midnight, NULL) : NULL;
    *at_us = day ? g_date_time_to_unix(day) * SECOND_US : 0;
    return day != NULL;
}

static int earlier_first(const void *a, const void *b)
{
    int64_t one = ((const struct moment *)a)->at_us, other = ((const struct moment *)b)->at_us;
    return (one > other) - (one < other);
}

/* In order, without nulls. Empty if some value is no time. */
static GArray *moments_of(const json_t *values)
{
    GArray *moments = g_array_new(false, false, sizeof(struct moment));
    for (size_t i = 0; i < json_array_size(values); i++) {
        struct moment moment = {.text = row_value(values, i)};
        if (!moment.text)
            continue;
        if (!read_time(moment.text, &moment.at_us))
            return g_array_set_size(moments, 0);
        g_array_append_val(moments, moment);
    }
    g_array_sort(moments, earlier_first);
    return moments;
}

/* False if the two cannot be paired. `far` gets the first pair that is further apart than
 * `limit_us`, if there is one. */
static bool pair_up(const json_t *values, const json_t *others, int64_t limit_us,
                    const char *far[2])
{
    g_autoptr(GArray) ours = moments_of(values);
    g_autoptr(GArray) theirs = moments_of(others);
    if (ours->len == 0 || ours->len != theirs->len)
        return false;
    for (guint i = 0; i < ours->len && !far[0]; i++) {
        struct moment one = g_array_index(ours, struct moment, i);
        struct moment other = g_array_index(theirs, struct moment, i);
        if (ABS(one.at_us - other.at_us) > limit_us) {
            far[0] = one.text;
            far[1] = other.text;
        }
    }
    return true;
}

bool times_are_near(const json_t *values, const json_t *others)
{
    const char *far[2] = {0};
    return pair_up(values, others, SLACK_US, far) && !far[0];
}

void times_add_drift(struct difference *difference, const json_t *rows, const json_t *clean,
                     const json_t *masks, int64_t span_us)
{
    g_autoptr(json_t) changed = rows_unmatched(rows, clean);
    g_autoptr(json_t) originals = rows_unmatched(clean, rows);
    g_autoptr(json_t) found = fields_of_table(changed);
    g_autoptr(json_t) wanted = fields_of_table(originals);
    const char *path, *far[2] = {0};
    json_t *values;
    json_object_foreach (found, path, values) {
        if (mask_at(masks, path) != MASK_TIME ||
            !pair_up(values, json_object_get(wanted, path), SLACK_US + span_us, far) || !far[0])
            continue;
        json_array_append_new(difference->extra, json_pack("[[ss]]", path, far[0]));
        json_array_append_new(difference->missing, json_pack("[[ss]]", path, far[1]));
        return;
    }
}
