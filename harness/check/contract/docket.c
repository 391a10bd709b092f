/* Turns a ruling into a row of the table, and into a finding, a reason or a note. */
#include "check/contract/contract.h"

#include "check/rows.h"
#include "model/words.h"

#include <inttypes.h>

enum { STATUSES_SHOWN = 5 };

static void enter(const struct docket *docket, enum case_status status, const char *observed)
{
    g_autofree char *circumstance =
        docket->fault ? g_strdup_printf("%s: %s", docket->fault, observed) : NULL;
    struct case_result row = {
        .check = docket->check->name,
        .profile = (char *)profile_names[docket->spec->profile],
        .name = (char *)api_case_names[docket->subject],
        .required = (char *)docket->profile->required[docket->subject],
        .observed = circumstance ? circumstance : (char *)observed,
        .status = status,
    };
    cases_add(docket->result->cases, &row);
    EACH (struct case_result, known, docket->result->cases)
        if (g_str_equal(known->check, row.check) && g_str_equal(known->name, row.name))
            known->faulted_trials = docket->fault != NULL;
}

void docket_pass(const struct docket *docket, const char *observed)
{
    enter(docket, CASE_PASS, observed);
}

void docket_not_tried(const struct docket *docket, const char *why)
{
    enter(docket, CASE_NOT_TRIED, why);
}

bool docket_doubt(const struct docket *docket, enum case_status status, const char *observed,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    enter(docket, status, observed);
    lines_add(docket->result->reasons, "%s: %s: %s", docket->check->name,
              api_case_names[docket->subject], sentence);
    return false;
}

bool docket_object(const struct docket *docket, enum demand demand, enum violation_kind kind,
                   const char *observed, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *name = api_case_names[docket->subject];
    if (demand == DEMAND_REQUIRED || (demand == DEMAND_ADVISED && docket->spec->strict)) {
        enter(docket, CASE_FAIL, observed);
        finding_add(docket->result, docket->check->name, kind, name, "%s: %s", name, sentence);
    } else if (demand == DEMAND_ADVISED) {
        enter(docket, CASE_WARN, observed);
        lines_add(docket->result->notes, "%s: %s: %s", docket->check->name, name, sentence);
    } else {
        enter(docket, CASE_PASS, observed);
    }
    return false;
}

static int heard_status(const GPtrArray *tries, guint index)
{
    const struct answer *answer = tries->pdata[index];
    return answer->withheld ? 0 : answer->status;
}

static void put_statuses(GString *text, const GPtrArray *tries)
{
    for (guint i = 0, shown = 0, times; i < tries->len; i += times, shown++) {
        int status = heard_status(tries, i);
        for (times = 1; i + times < tries->len && heard_status(tries, i + times) == status;)
            times++;
        if (shown >= STATUSES_SHOWN && i + times < tries->len) {
            g_string_append(text, shown == STATUSES_SHOWN ? ", ..." : "");
            continue;
        }
        g_string_append(text, i > 0 ? ", " : "");
        if (status)
            g_string_append_printf(text, "%d", status);
        else
            g_string_append(text, "no answer");
        if (times > 1)
            g_string_append_printf(text, " x%u", times);
    }
}

char *response_text(const struct docket *docket, const struct response *response)
{
    GString *text = g_string_new(NULL);
    put_statuses(text, response->tries);
    int64_t effects = response->rise / docket->unit;
    if (response->rise == 0)
        g_string_append(text, "; no effect");
    else if (effects > 0 && response->rise % docket->unit == 0)
        g_string_append_printf(text, "; %" PRId64 " effect%s", effects, plural((size_t)effects));
    else
        g_string_append_printf(text, "; the count moved by %" PRId64, response->rise);
    return g_string_free(text, false);
}

char *answer_text(const struct answer *answer)
{
    if (!answer->status)
        return g_strdup("no answer");
    g_autofree char *body = json_words(answer->response);
    return g_strdup_printf("%d %s", answer->status, body);
}

bool answer_succeeded(const struct answer *answer)
{
    return answer->status / 100 == 2;
}

bool answer_refused(const struct answer *answer)
{
    return answer->status / 100 == 4 && answer->status != 429;
}

bool response_accepted(const struct response *response)
{
    return answer_succeeded(response->last) && response->rise > 0;
}

/* Whether "CHECK: CASE: ..." is about a case that has no windows. */
static bool stands_aside(const struct trial_result *clean, const char *line)
{
    EACH (const struct case_result, row, clean->cases) {
        g_autofree char *start = g_strdup_printf("%s: %s: ", row->check, row->name);
        if (g_str_has_prefix(line, start))
            return words_index(api_case_names, API_CASE_COUNT, row->name) > API_TWINS;
    }
    return false;
}

enum verdict verdict_for_faults(const struct trial_result *clean)
{
    EACH (const struct finding, finding, clean->findings) {
        g_autofree char *line = g_strjoin(": ", finding->check, finding->message, NULL);
        if (!stands_aside(clean, line))
            return VERDICT_FAIL;
    }
    EACH (const char, reason, clean->reasons)
        if (!stands_aside(clean, reason))
            return VERDICT_INCONCLUSIVE;
    return VERDICT_PASS;
}
