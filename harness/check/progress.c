/* The `progress` check: clients get their answers, and owed work drains without being set aside.
 * A backlog alone is no violation: a consumer may leave unacknowledged what it has applied. */
#include "check/check.h"
#include "check/rows.h"

static const char check_name[] = "progress";

static void judge_answers(const GPtrArray *answers, const char *horizon,
                          struct trial_result *result)
{
    struct finding *finding = NULL;
    EACH (const struct answer, answer, answers) {
        if (!answer->unanswered)
            continue;
        g_autofree char *name = request_text(answer->request);
        g_autofree char *body = json_words(answer->response);
        bool speaks = answer->response && (!json_is_string(answer->response) ||
                                           json_string_length(answer->response) > 0);
        g_autofree char *last = answer->status && !answer->withheld
                                    ? g_strdup_printf("its last try got %d%s%s", answer->status,
                                                      speaks ? ": " : "", speaks ? body : "")
                                    : g_strdup("its last try got no answer");
        if (!finding)
            finding = finding_add(result, check_name, VIOLATION_STUCK, NULL,
                                  "request \"%s\" has no final answer after %s (%s)", name, horizon,
                                  last);
        finding_witness(finding, "%s: %s", name, last);
    }
}

static void judge_pending(const json_t *pending, const char *horizon, struct trial_result *result)
{
    size_t count = json_array_size(pending);
    if (count == 0)
        return;
    const json_t *first = json_array_get(pending, 0);
    g_autofree char *text = row_text(first);
    struct finding *finding = finding_add(result, check_name, VIOLATION_STUCK, row_value(first, 0),
                                          "%s is still pending after %s (%zu row%s pending)", text,
                                          horizon, count, plural(count));
    finding_witness_rows(finding, "", pending);
}

static void judge_parked(const struct leftovers *leftovers, struct trial_result *result)
{
    size_t count = json_array_size(leftovers->parked);
    if (count <= leftovers->parked_when_clean)
        return;
    /* If the clean run parked some too, nothing tells which rows are the new ones. */
    const char *subject =
        leftovers->parked_when_clean ? NULL : row_value(json_array_get(leftovers->parked, 0), 0);
    struct finding *finding = finding_add(result, check_name, VIOLATION_PARKED, subject,
                                          "%zu row%s parked, against %zu in the clean run", count,
                                          plural(count), leftovers->parked_when_clean);
    finding_witness_rows(finding, "", leftovers->parked);
}

void check_progress(const GPtrArray *answers, const struct leftovers *leftovers,
                    struct trial_result *result)
{
    g_autofree char *horizon = duration_text(leftovers->horizon_us);
    judge_answers(answers, horizon, result);
    judge_pending(leftovers->pending, horizon, result);
    judge_parked(leftovers, result);
}
