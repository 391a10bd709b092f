/* A table is left out when it has no rows. */
#include "reports/html_tables.h"

#include "reports/html_json.h"

/* Takes `columns` and `rows`. */
static void add_table(json_t *tables, const char *title, json_t *columns, json_t *rows)
{
    g_autoptr(json_t) table =
        json_pack("{so so so}", "title", clean_text(title), "columns", columns, "rows", rows);
    if (json_array_size(rows) > 0)
        json_array_append(tables, table);
}

static void add_readings(json_t *tables, const char *title, const GPtrArray *readings)
{
    json_t *rows = json_array();
    EACH (const struct reading, reading, readings)
        json_array_append_new(rows,
                              json_pack("[oo]", clean_text(reading->check),
                                        clean_text(reading->value ? reading->value : "null")));
    add_table(tables, title, json_pack("[ss]", "check", "value"), rows);
}

static void add_cases_of(json_t *tables, const GPtrArray *cases, const struct case_result *first)
{
    json_t *rows = json_array();
    EACH (const struct case_result, row, cases)
        if (g_str_equal(row->check, first->check))
            json_array_append_new(rows, json_pack("[soooo]", case_status_names[row->status],
                                                  clean_text(row->name), clean_text(row->required),
                                                  clean_text(row->observed),
                                                  json_sprintf("%u", row->faulted_trials)));
    g_autofree char *title = g_strdup_printf("%s, by the %s profile", first->check, first->profile);
    add_table(tables, title,
              json_pack("[sssss]", "status", "case", "required", "observed", "trials with faults"),
              rows);
}

/* One table for each check. */
static void add_cases(json_t *tables, const GPtrArray *cases)
{
    g_autoptr(GHashTable) drawn = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const struct case_result, row, cases)
        if (g_hash_table_add(drawn, row->check))
            add_cases_of(tables, cases, row);
}

json_t *html_scenario_tables(const struct scenario_result *scenario)
{
    json_t *tables = json_array();
    add_cases(tables, scenario->cases);
    if (scenario->clean)
        add_readings(tables, "Read in the clean run", scenario->clean->readings);
    return tables;
}

json_t *html_violation_tables(const struct violation *violation)
{
    json_t *tables = json_array();
    add_readings(tables, "Read in this trial", violation->trial->readings);
    return tables;
}
