/* report.json: the whole result, for programs. */
#include "reports/formats.h"

#include "model/result_json.h"

#include <string.h>

enum { REPORT_FORMAT = 1 };

static json_t *text_or_null(const char *text)
{
    return text ? json_text(text, strlen(text)) : json_null();
}

static json_t *lines_to_json(const GPtrArray *lines)
{
    json_t *array = json_array();
    EACH (char, line, lines)
        json_array_append_new(array, text_or_null(line));
    return array;
}

static json_t *trial_or_null(const struct trial_result *trial)
{
    if (!trial)
        return json_null();
    json_t *json = trial_result_to_json(trial);
    json_object_del(json, "baseline"); /* It is the lanes' business, and may hold whole tables. */
    return json;
}

static json_t *violations_to_json(const GPtrArray *violations)
{
    json_t *array = json_array();
    EACH (struct violation, violation, violations) {
        json_t *json = finding_to_json(violation->finding);
        json_object_set_new(json, "schedule", text_or_null(violation->trial->schedule));
        json_object_set_new(json, "reproduced", json_boolean(violation->reproduced));
        json_object_set_new(json, "trials", json_integer(violation->trials));
        json_object_set_new(json, "first_trial", json_integer(violation->first_trial));
        json_object_set_new(json, "replay", text_or_null(violation->replay));
        json_object_set_new(json, "trial", trial_or_null(violation->trial));
        json_array_append_new(array, json);
    }
    return array;
}

static json_t *counts_by_check(const GPtrArray *all)
{
    json_t *object = json_object();
    EACH (struct counts, counts, all)
        json_object_set_new(object, counts->check, counts_to_json(counts));
    return object;
}

static json_t *summaries_to_json(const GPtrArray *trials)
{
    json_t *array = json_array();
    EACH (struct trial_summary, summary, trials)
        json_array_append_new(array, trial_summary_to_json(summary));
    return array;
}

static json_t *scenario_to_json(const struct scenario_result *scenario)
{
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"name", text_or_null(scenario->name)},
        {"file", text_or_null(scenario->file)},
        {"verdict", json_string(verdict_names[scenario->verdict])},
        {"reasons", lines_to_json(scenario->reasons)},
        {"notes", lines_to_json(scenario->notes)},
        {"expected_violation", text_or_null(scenario->expected_violation)},
        {"windows", json_integer(scenario->windows->len)},
        {"trials", json_integer(scenario->trials->len)},
        {"seconds", json_real(scenario->seconds)},
        {"depth_completed", json_integer(scenario->depth_completed)},
        {"oldest_pending_us", json_integer(scenario->oldest_pending_us)},
        {"counts", counts_by_check(scenario->counts)},
        {"violations", violations_to_json(scenario->violations)},
        {"window_names", lines_to_json(scenario->windows)},
        {"unreached", lines_to_json(scenario->unreached)},
        {"trial_summaries", summaries_to_json(scenario->trials)},
        {"clean", trial_or_null(scenario->clean)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(object, members[i].name, members[i].value);
    return object;
}

static int append_bytes(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

char *json_report(const struct run_result *run)
{
    json_t *scenarios = json_array();
    EACH (struct scenario_result, scenario, run->scenarios)
        json_array_append_new(scenarios, scenario_to_json(scenario));
    g_autoptr(json_t) report =
        json_pack("{s:i, s:s, s:o}", "format", REPORT_FORMAT, "verdict",
                  verdict_names[run_result_verdict(run)], "scenarios", scenarios);
    GString *text = g_string_new(NULL);
    json_dump_callback(report, append_bytes, text, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    return g_string_free(g_string_append_c(text, '\n'), false);
}
