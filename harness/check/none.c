/* The `none` check: every row that its query returns is a counterexample. */
#include "check/check.h"
#include "check/rows.h"

void check_none(const struct check_spec *check, const json_t *rows, struct trial_result *result)
{
    size_t count = json_array_size(rows);
    if (count == 0)
        return;
    const json_t *first = json_array_get(rows, 0);
    g_autofree char *text = row_text(first);
    struct finding *finding =
        finding_add(result, check->name, VIOLATION_INVARIANT, row_value(first, 0),
                    "expected no rows, found %zu%s %s", count, count == 1 ? ":" : ", first", text);
    finding_witness_rows(finding, "", rows);
}
