/* Trials are rows of numbers, and all text that repeats is written once, so that the page stays
 * small however many there are. */
#include "reports/html_data.h"

#include "model/digest.h"
#include "model/result_json.h"
#include "reports/account.h"
#include "reports/blame.h"
#include "reports/html_json.h"
#include "reports/html_tables.h"
#include "reports/sequence.h"

#include <inttypes.h>
#include <string.h>

enum {
    STATE_UNREACHED = VERDICT_COUNT,
    /* For all the trials' own problems and diagrams, which are left out once it is used up. */
    DETAILS_MAX_BYTES = 1000000,
};

static json_t *lines_json(const GPtrArray *lines)
{
    json_t *array = json_array();
    EACH (const char, line, lines)
        json_array_append_new(array, clean_lines(line));
    return array;
}

static json_t *stroke_json(const struct stroke *stroke)
{
    return json_pack("[sssssss]", stroke_kind_names[stroke->kind],
                     stroke->from ? stroke->from->name : "", stroke->to ? stroke->to->name : "",
                     stroke->verb, stroke->text,
                     stroke->outcome == OUTCOME_ARRIVED ? "" : outcome_names[stroke->outcome],
                     mark_words[stroke->mark]);
}

/* Takes the sequence. */
static json_t *sequence_json(struct shared *shared, struct sequence *sequence)
{
    json_t *lifelines = json_array();
    EACH (const struct lifeline, lifeline, sequence->lifelines)
        json_array_append_new(lifelines, json_pack("[si]", lifeline->name, lifeline->role));
    json_t *array = json_pack("[i]", share(shared, lifelines));
    EACH (const struct stroke, stroke, sequence->strokes)
        json_array_append_new(array, json_integer(share(shared, stroke_json(stroke))));
    sequence_free(sequence);
    return array;
}

static json_t *logs_json(struct shared *shared, const GPtrArray *logs)
{
    json_t *array = json_array();
    EACH (const struct log, log, logs)
        if (*log->text)
            json_array_append_new(array, json_pack("[oi]", clean_text(log->name),
                                                   share(shared, clean_lines(log->text))));
    return array;
}

static json_t *violation_json(struct shared *shared, const struct violation *violation,
                              const struct trial_result *clean)
{
    const struct finding *finding = violation->finding;
    const struct trial_result *trial = violation->trial;
    struct usual_cause usual = usual_cause(violation);
    json_t *beside = clean && *trial->schedule
                         ? sequence_json(shared, sequence_beside(clean, violation))
                         : json_null();
    return json_pack(
        "{so ss so so so sb si ss ss so so so so so}", "check", clean_text(finding->check), "kind",
        violation_kind_names[finding->kind], "message", clean_text(finding->message), "schedule",
        clean_text(trial->schedule), "replay", clean_text(violation->replay), "reproduced",
        violation->reproduced, "trials", violation->trials, "cause", usual.cause, "remedy",
        usual.remedy, "witnesses", lines_json(finding->witnesses), "tables",
        html_violation_tables(violation), "logs", logs_json(shared, trial->logs), "sequence",
        sequence_json(shared, sequence_of_violation(violation, clean)), "clean", beside);
}

static json_t *scenario_json(struct shared *shared, const struct scenario_result *scenario)
{
    json_t *counts = json_object(), *violations = json_array();
    EACH (const struct counts, each, scenario->counts) {
        g_autoptr(json_t) check = clean_text(each->check);
        json_object_set_new(counts, json_string_value(check), record_to_json(counts_fields, each));
    }
    const struct trial_result *clean = scenario->clean;
    EACH (const struct violation, violation, scenario->violations)
        json_array_append_new(violations, violation_json(shared, violation, clean));
    g_autofree char *headline = scenario_headline(scenario);
    g_autofree char *effort = effort_text(scenario);
    g_autofree char *replay = replay_line(scenario->file, "clean");
    replay[strlen(replay) - strlen("clean")] = '\0';
    return json_pack("{so so ss ss ss so so so so sI so so so}", "name", clean_text(scenario->name),
                     "file", clean_text(scenario->file), "verdict",
                     verdict_names[scenario->verdict], "headline", headline, "effort", effort,
                     "replay", clean_text(replay), "reasons", lines_json(scenario->reasons),
                     "notes", lines_json(scenario->notes), "counts", counts, "oldestPendingMs",
                     (json_int_t)(scenario->oldest_pending_us / MILLISECOND_US), "tables",
                     html_scenario_tables(scenario), "clean",
                     clean ? sequence_json(shared, sequence_of(clean->history, "")) : json_null(),
                     "violations", violations);
}

/* Of a window, or of the faults of a schedule. */
static void append_names(GString *html, struct shared *shared, const char *names)
{
    g_auto(GStrv) faults = g_strsplit(names, ",", -1);
    for (char **fault = faults; *fault; fault++) {
        char *colon = strrchr(*fault, ':');
        guint64 n = colon ? g_ascii_strtoull(colon + 1, NULL, 10) : 0;
        if (colon)
            *colon = '\0';
        g_string_append_printf(html, "%s%u,%" PRIu64, fault == faults ? "" : ",",
                               share(shared, clean_text(*fault)), n);
    }
}

/* In the order of the clean run, which is the order of the map's rows. */
static void append_windows(GString *html, struct shared *shared, const GPtrArray *windows)
{
    EACH (const char, window, windows)
        append_names(g_string_append(html, window_index ? "," : ""), shared, window);
}

static void append_details(GString *html, struct shared *shared, const struct trial_summary *trial,
                           gssize *room)
{
    gsize size_before = html->len + shared->text->len;
    bool told = trial->problem && *room > 0;
    g_string_append_printf(html, "%u", told ? share(shared, clean_text(trial->problem)) : 0);
    /* Those that passed leave half of the room to those that did not. */
    bool drawn = trial->story && *room > (trial->problem ? 0 : DETAILS_MAX_BYTES / 2);
    g_autoptr(History) history = drawn ? digest_history(trial->story) : NULL;
    if (history)
        append_json(g_string_append_c(html, ','),
                    sequence_json(shared, sequence_of(history, trial->schedule)));
    if (told || history)
        *room -= (gssize)(html->len + shared->text->len - size_before);
}

static void append_trials(GString *html, struct shared *shared, const GPtrArray *trials,
                          gssize *room)
{
    EACH (const struct trial_summary, trial, trials) {
        bool unreached = !trial->reached && trial->verdict == VERDICT_PASS;
        g_string_append_printf(html, "%s[%d,[", trial_index ? "," : "",
                               unreached ? STATE_UNREACHED : (int)trial->verdict);
        append_names(html, shared, trial->schedule);
        g_string_append_printf(
            html, "],%.0f,%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",",
            trial->seconds * 1000, trial->attempts, trial->duplicate_attempts,
            trial->duplicate_effects, trial->lost, trial->oldest_pending_us / MILLISECOND_US);
        append_details(html, shared, trial, room);
        g_string_append_c(html, ']');
    }
}

/* Leaves the object open for more members. */
static void open_object(GString *html, json_t *object)
{
    append_json(html, object);
    html->str[html->len - 1] = ',';
}

void html_append_data(GString *html, const struct run_result *run)
{
    g_auto(Shared) shared = shared_new();
    gssize room = DETAILS_MAX_BYTES;
    g_autofree char *totals = run_totals(run);
    json_t *faults = json_array();
    for (int kind = 0; kind < FAULT_KIND_COUNT; kind++)
        json_array_append_new(faults, json_string(fault_kind_names[kind]));
    open_object(html, json_pack("{ss sb ss so}", "verdict", verdict_names[run_result_verdict(run)],
                                "partial", run->shards > 0, "totals", totals, "faults", faults));
    g_string_append(html, "\"scenarios\":[");
    EACH (const struct scenario_result, scenario, run->scenarios) {
        open_object(g_string_append(html, scenario_index ? ",\n" : "\n"),
                    scenario_json(&shared, scenario));
        append_windows(g_string_append(html, "\"windows\":["), &shared, scenario->windows);
        append_trials(g_string_append(html, "],\"trials\":["), &shared, scenario->trials, &room);
        g_string_append(html, "]}");
    }
    g_string_append_printf(html, "],\n\"shared\":[%s]}", shared.text->str);
}
