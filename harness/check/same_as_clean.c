/* The `same_as_clean` check: the rows of this trial against those of the clean run. */
#include "check/check.h"
#include "check/rows.h"

static char *difference_text(const json_t *extra, const json_t *missing)
{
    g_autofree char *found = row_text(json_array_get(extra, 0));
    g_autofree char *wanted = row_text(json_array_get(missing, 0));
    if (json_array_size(missing) == 0)
        return g_strdup_printf("found %s, which the clean run did not have", found);
    if (json_array_size(extra) == 0)
        return g_strdup_printf("the clean run had %s, which is missing", wanted);
    return g_strdup_printf("found %s where the clean run had %s", found, wanted);
}

void check_same_as_clean(const struct check_spec *check, const json_t *rows,
                         const json_t *clean_rows, struct trial_result *result)
{
    g_autoptr(json_t) extra = rows_less(rows, clean_rows, row_key);
    g_autoptr(json_t) missing = rows_less(clean_rows, rows, row_key);
    size_t extra_count = json_array_size(extra);
    if (extra_count == 0 && json_array_size(missing) == 0)
        return;
    const char *subject = row_value(json_array_get(extra_count ? extra : missing, 0), 0);
    g_autofree char *difference = difference_text(extra, missing);
    struct finding *finding = finding_add(
        result, check->name, VIOLATION_INVARIANT, subject, "%s (%zu extra row%s, %zu missing)",
        difference, extra_count, plural(extra_count), json_array_size(missing));
    finding_witness_rows(finding, "extra: ", extra);
    finding_witness_rows(finding, "missing: ", missing);
}
