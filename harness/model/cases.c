#include "model/cases.h"

const char *const case_status_names[CASE_STATUS_COUNT] = {"not-tried", "pass", "warn",
                                                          "inconclusive", "fail"};

static void case_free(void *data)
{
    struct case_result *row = data;
    g_free(row->check);
    g_free(row->profile);
    g_free(row->name);
    g_free(row->required);
    g_free(row->observed);
    g_free(row);
}

GPtrArray *cases_new(void)
{
    return g_ptr_array_new_with_free_func(case_free);
}

void cases_add(GPtrArray *cases, const struct case_result *row)
{
    EACH (struct case_result, known, cases) {
        if (!g_str_equal(known->check, row->check) || !g_str_equal(known->name, row->name))
            continue;
        known->faulted_trials += row->faulted_trials;
        if (row->status > known->status) {
            known->status = row->status;
            g_free(known->observed);
            known->observed = g_strdup(row->observed);
        }
        return;
    }
    struct case_result *copy = g_memdup2(row, sizeof *row);
    copy->check = g_strdup(row->check);
    copy->profile = g_strdup(row->profile);
    copy->name = g_strdup(row->name);
    copy->required = g_strdup(row->required);
    copy->observed = g_strdup(row->observed);
    g_ptr_array_add(cases, copy);
}

void cases_merge(GPtrArray *cases, const GPtrArray *more)
{
    EACH (const struct case_result, row, more)
        cases_add(cases, row);
}
