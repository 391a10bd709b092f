#include "check/outcome/wording.h"

#include "check/outcome/outcome.h"
#include "check/rows.h"

#include <string.h>

enum { FIELDS_IN_SENTENCE = 3, FIELDS_IN_WITNESS = 10, ROWS_OF_EACH_SIDE = 2 };

const char *bare_name(const char *table)
{
    return table + (g_str_has_prefix(table, CALLS_TO)       ? strlen(CALLS_TO)
                    : g_str_has_prefix(table, PUBLISHES_TO) ? strlen(PUBLISHES_TO)
                                                            : 0);
}

/* A URL's query often holds a secret. */
static char *shown_value(const json_t *field)
{
    return value_text(g_str_equal(row_value(field, 0), "?") ? "..." : row_value(field, 1));
}

static json_t *unmasked(const json_t *fields, bool with_nulls)
{
    json_t *kept = json_array(), *field;
    size_t index;
    json_array_foreach (fields, index, field)
        if (row_value(field, 1) ? !g_str_equal(row_value(field, 1), MASKED) : with_nulls)
            json_array_append(kept, field);
    return kept;
}

static char *fields_text(const json_t *fields, size_t most)
{
    GString *text = g_string_new("");
    size_t index;
    const json_t *field;
    json_array_foreach (fields, index, field) {

        g_string_append(text, index ? ", " : "");
        if (index == most)
            return g_string_free(g_string_append(text, "..."), false);
        g_autofree char *path = value_text(row_value(field, 0));
        g_autofree char *value = shown_value(field);
        g_string_append_printf(text, "%s = %s", path, value);
    }
    return g_string_free(text, false);
}

static char *in_brackets(const json_t *fields)
{
    g_autoptr(json_t) telling = unmasked(fields, false);
    g_autofree char *text = fields_text(telling, FIELDS_IN_SENTENCE);
    return *text ? g_strdup_printf(" (%s)", text) : g_strdup("");
}

/* The missing row that `row` has most in common with. */
static const json_t *counterpart(const json_t *row, const json_t *missing)
{
    const json_t *best = NULL, *candidate;
    size_t index, fewest = SIZE_MAX;
    json_array_foreach (missing, index, candidate) {
        g_autoptr(json_t) changed = rows_less(row, candidate, row_key);
        if (json_array_size(changed) < fewest) {
            fewest = json_array_size(changed);
            best = candidate;
        }
    }
    return best;
}

static char *change_sentence(const char *table, const struct difference *difference)
{
    const json_t *row = json_array_get(difference->extra, 0);
    const json_t *clean = counterpart(row, difference->missing);
    g_autoptr(json_t) gained = rows_less(row, clean, row_key);
    g_autoptr(json_t) lost = rows_less(clean, row, row_key);
    g_autoptr(json_t) same = rows_less(row, gained, row_key);
    g_autoptr(json_t) now = unmasked(gained, true);
    g_autoptr(json_t) before = unmasked(lost, true);
    bool one_field =
        json_array_size(now) == 1 && json_array_size(before) == 1 &&
        g_str_equal(row_value(json_array_get(now, 0), 0), row_value(json_array_get(before, 0), 0));
    g_autofree char *found = fields_text(now, FIELDS_IN_SENTENCE);
    g_autofree char *wanted = one_field ? shown_value(json_array_get(before, 0))
                                        : fields_text(before, FIELDS_IN_SENTENCE);
    g_autofree char *where = in_brackets(same);
    return g_strdup_printf("%s has %s instead of %s%s", table, *found ? found : "a value",
                           *wanted ? wanted : "a value", where);
}

char *difference_sentence(const char *table, const struct difference *difference)
{
    size_t extra = json_array_size(difference->extra);
    size_t missing = json_array_size(difference->missing);
    if (extra == missing)
        return change_sentence(table, difference);
    bool more = extra > missing;
    size_t count = more ? extra - missing : missing - extra;
    g_autofree char *row =
        in_brackets(json_array_get(more ? difference->extra : difference->missing, 0));
    const char *name = bare_name(table);
    const char *unit = name == table                       ? "row"
                       : g_str_has_prefix(table, CALLS_TO) ? "call"
                                                           : "message";
    return g_strdup_printf("%s %s %zu %s%s too %s%s", name, name == table ? "has" : "got", count,
                           unit, plural(count), more ? "many" : "few", row);
}

static void witness_rows(struct finding *finding, const char *side, const char *table,
                         const json_t *rows)
{
    for (size_t i = 0; i < MIN(json_array_size(rows), ROWS_OF_EACH_SIDE); i++) {
        g_autoptr(json_t) fields = unmasked(json_array_get(rows, i), true);
        g_autofree char *text = fields_text(fields, FIELDS_IN_WITNESS);
        finding_witness(finding, "%s %s: %s", side, table, text);
    }
}

void difference_witness(struct finding *finding, const char *table,
                        const struct difference *difference)
{
    witness_rows(finding, "extra in", table, difference->extra);
    witness_rows(finding, "missing from", table, difference->missing);
}
