#include "fixture.h"

struct trial_result *result;
static json_t *kept;

void fixture_open(void)
{
    result = trial_result_new("");
    kept = json_array();
}

void fixture_close(void)
{
    trial_result_free(result);
    json_decref(kept);
}

const json_t *json_of(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *json = json_loads(quoted, JSON_DECODE_ANY, NULL);
    cr_assert_not_null(json, "not JSON: %s", text);
    json_array_append_new(kept, json);
    return json;
}

const json_t *rows_of(const char *text)
{
    json_t *rows = json_array();
    g_auto(GStrv) lines = g_strsplit(text, " ", 0);
    for (char **line = lines; *line; line++) {
        json_t *row = json_array();
        g_auto(GStrv) values = g_strsplit(*line, ",", 0);
        for (char **value = values; *value; value++)
            json_array_append_new(row,
                                  g_str_equal(*value, "NULL") ? json_null() : json_string(*value));
        json_array_append_new(rows, row);
    }
    json_array_append_new(kept, rows);
    return rows;
}

void expect_findings(const char *lines)
{
    g_autoptr(GString) found = g_string_new(NULL);
    EACH (const struct finding, finding, result->findings)
        g_string_append_printf(found, "%s%s: %s", finding_index ? "\n" : "",
                               violation_kind_names[finding->kind], finding->message);
    cr_expect_str_eq(found->str, lines);
}

const struct finding *first_finding(void)
{
    cr_assert_gt(result->findings->len, 0);
    return result->findings->pdata[0];
}
