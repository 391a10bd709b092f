/* The order of the cases, and those that faults can strike: a request, its retry, and twins.
 *
 * Each trial is the clean run until its fault strikes, so windows keep their names. It then ends
 * with that operation, unless other checks count on the whole of it. */
#include "trial/contract/contract.h"

#include "check/rows.h"
#include "trial/contract/play.h"
#include "trial/fault.h"

static bool is_clean_run(const struct play *play)
{
    return play->trial->order->baseline == NULL;
}

static void save_habits(const struct play *play)
{
    const struct habits *habits = &play->habits;
    json_t *baseline = play->trial->result->baseline;
    json_object_set_new(json_object_get(baseline, "rows"), play->docket.check->name,
                        json_pack("[IIIbb]", (json_int_t)habits->first_unit,
                                  (json_int_t)habits->lag_us, (json_int_t)habits->unique,
                                  habits->renewable, habits->forgetful));
}

static void recall_habits(struct play *play)
{
    json_t *rows = json_object_get(play->trial->order->baseline, "rows");
    json_int_t unit, lag_us, unique;
    int renewable, forgetful;
    if (json_unpack(json_object_get(rows, play->docket.check->name), "[IIIbb]", &unit, &lag_us,
                    &unique, &renewable, &forgetful) != 0)
        return;
    play->docket.unit = unit;
    play->habits = (struct habits){unit, lag_us, renewable, (member_set)unique, forgetful};
}

/* A fault makes a case of its own out of whichever operation it strikes. */
static void file_under_fault(struct play *play, int64_t count_before)
{
    const GPtrArray *strikes = play->trial->strikes;
    if (strikes->len == play->faults_seen)
        return;
    const struct fault *fault = ((struct strike *)strikes->pdata[strikes->len - 1])->fault;
    play->docket.fault = fault_kind_names[fault->kind];
    if (fault->kind == FAULT_STALL || fault->kind == FAULT_FREEZE || fault->variant == VARIANT_TWIN)
        play->docket.subject = API_TWINS;
    else if (fault->kind == FAULT_DUPLICATE || play->count_at_fault > count_before)
        play->docket.subject = API_LOST_ANSWER;
    else
        play->docket.subject = API_FAILURE_BEFORE_COMMIT;
}

static bool still_serves(struct play *play)
{
    if (!play->habits.renewable)
        return true;
    const struct response *probe =
        play_send(play, "new-key", play_new_operation(play), SEND_ONCE, true);
    return probe && answer_succeeded(probe->last);
}

static bool judge(struct play *play, const struct response *response, int64_t began_us)
{
    struct trial *trial = play->trial;
    struct docket *docket = &play->docket;
    file_under_fault(play, play->count - response->rise);
    docket->horizon_us = horizon_us(trial);
    docket->hurried = docket->horizon_us < trial->scenario->recover_within_us;
    docket->maybe_old =
        docket->fault && trial_now_us(trial) - began_us >
                             (play->habits.forgetful ? MINUTE_US : docket->spec->retention_us);
    bool serving = !response->unanswered || still_serves(play);
    bool kept = !play->stopped && judge_operation(docket, response, serving);
    if (kept)
        play->owed = docket->unit - response->rise;
    /* Other checks cannot know what an operation that ended in an error has left. */
    trial->abandoned |= !kept || !answer_succeeded(response->last);
    play->stopped |= response->unanswered || (docket->fault && trial->abandoned);
    return kept;
}

/* A card that is charged twice passes, if only the orders are counted. */
static void note_uncounted_calls(const struct play *play)
{
    const struct docket *docket = &play->docket;
    if (ledger_is_needed(docket->spec->effects) || play->trial->scenario->checks->len > 1)
        return;
    size_t index;
    const json_t *call;
    json_array_foreach (json_array_get(play->trial->ledger, LEDGER_CALLS), index, call) {
        const char *sink = json_string_value(json_object_get(call, "sink"));
        if (rig_sink(play->trial->rig, sink) &&
            g_strcmp0(json_string_value(json_object_get(call, "method")), "GET") != 0)
            lines_add(docket->result->notes,
                      "%s: `effects` does not count the calls to %s, so a repeated call goes "
                      "unnoticed; add those of crashwindow.calls",
                      docket->check->name, sink);
    }
}

static bool judge_sample(struct play *play, const struct response *response)
{
    struct docket *docket = &play->docket;
    docket->unit = play->habits.first_unit = MAX(response->rise, 1);
    g_autofree char *observed = response_text(docket, response);
    g_autofree char *text = answer_text(response->last);
    if (!answer_succeeded(response->last))
        return docket_object(docket, DEMAND_REQUIRED, VIOLATION_RECEIPT, observed,
                             "the sample request must succeed, but got %s", text);
    if (response->rise <= 0 && horizon_us(play->trial) < play->trial->scenario->recover_within_us)
        return docket_doubt(docket, CASE_INCONCLUSIVE, observed,
                            "the count of `effects` did not rise, but on real time "
                            "`recover_within` could not be waited out");
    if (response->rise <= 0)
        return docket_object(docket, DEMAND_REQUIRED, VIOLATION_LOST, observed,
                             "the sample request was answered %d, but the count of `effects` did "
                             "not rise: nothing was done, or the query does not count it",
                             response->last->status);
    EACH (const char, member, docket->spec->request.receipt)
        if (!json_member_at(response->last->response, member))
            return docket_object(docket, DEMAND_REQUIRED, VIOLATION_RECEIPT, observed,
                                 "the answer has no `%s`, which `receipt` names: %s", member, text);
    note_uncounted_calls(play);
    docket_pass(docket, observed);
    return true;
}

static void play_first_and_retry(struct play *play)
{
    int64_t began_us = trial_now_us(play->trial);
    play->first = play_new_operation(play);
    const struct response *response = play_send(play, "original", play->first, SEND_RETRYING, true);
    play->stopped |= response && is_clean_run(play) && !judge_sample(play, response);
    if (!response || play->stopped)
        return;
    play->first_answer = response->last;
    play->docket.subject = API_LOST_ANSWER;
    if (!response->unanswered) {
        const struct response *again = play_send(play, "retry", play->first, SEND_REPLAY, false);
        response = again ? play_join(play, response, again) : NULL;
    }
    /* Every other case takes for granted that a plain retry is harmless. */
    play->stopped |= !response || !judge(play, response, began_us);
}

static bool accepts_new_operation(struct play *play, member_set unique)
{
    play->habits.unique = unique;
    const struct response *probe =
        play_send(play, "new-key", play_new_operation(play), SEND_ONCE, true);
    if (!probe || !response_accepted(probe))
        return false;
    play->docket.unit = probe->rise;
    return true;
}

/* An order may bring its own id, or a user an address, which no second one can have. */
static void find_new_operations(struct play *play)
{
    const struct idempotent_spec *spec = play->docket.spec;
    bool found = accepts_new_operation(play, spec->unique);
    const char *member = NULL;
    for (guint i = 0; !found && !spec->unique && i < spec->content.members->len; i++) {
        found = accepts_new_operation(play, MEMBER_BIT(i));
        member = spec->content.names->pdata[i];
    }
    play->habits.renewable = found;
    if (member && !play->stopped && is_clean_run(play))
        lines_add(play->trial->result->notes,
                  "%s: the sample is not carried out again with a new key, %s%s%s",
                  play->docket.check->name,
                  found ? "so each operation got its own `" : "whichever member changes; ",
                  found ? member : "if several must, list them in `unique", "`");
}

static void play_twins(struct play *play)
{
    struct docket *docket = &play->docket;
    if (!play->habits.renewable) {
        docket_not_tried(docket, "the sample works only once; the `duplicate` fault tries this");
        return;
    }
    int64_t began_us = trial_now_us(play->trial);
    const struct response *twins =
        play_send(play, "twin", play_new_operation(play), SEND_TWINS, true);
    if (!twins)
        return;
    bool refused = twins->rise == 0 && play->trial->strikes->len == play->faults_seen;
    EACH (const struct answer, answer, twins->tries)
        refused &= answer->final && answer_refused(answer);
    g_autofree char *text = answer_text(twins->last);
    if (refused)
        docket_doubt(docket, CASE_NOT_TRIED, "a further operation was refused",
                     "the API must take the sample a dozen times, but it answered %s", text);
    else
        judge(play, twins, began_us);
}

static void (*const later_cases[API_CASE_COUNT])(struct play *play) = {
    [API_TWINS] = play_twins,
    [API_OTHER_CONTENT] = play_other_content,
    [API_SPELT_DIFFERENTLY] = play_spelling,
    [API_OTHER_CALLER] = play_other_caller,
    [API_NO_KEY] = play_no_key,
    [API_EXPIRY] = play_expiry,
};

static bool has_said_all(const struct play *play)
{
    EACH (struct check_spec, check, play->trial->scenario->checks)
        if (check->kind != CHECK_IDEMPOTENT)
            return play->stopped;
    return play->stopped || play->trial->result->faults_struck > 0;
}

/* A story is told around its witnesses. */
static void mark_witnesses(const struct play *play, guint first_event, const char *subject)
{
    const GPtrArray *events = play->trial->result->history->events;
    for (guint i = first_event; i < events->len; i++) {
        struct history_event *event = events->pdata[i];
        if (event->kind == EVENT_STEP && event->step == STEP_REPLY && !event->witness &&
            g_str_has_prefix(event->label, subject))
            event->witness = g_strdup(subject);
    }
}

static void play_case(struct play *play, enum api_case subject, void (*run)(struct play *play))
{
    const struct trial_result *result = play->trial->result;
    guint first_event = result->history->events->len, findings = result->findings->len;
    play->docket.subject = subject;
    play->docket.fault = NULL;
    play->faults_seen = result->faults_struck;
    play->count_at_fault = -1;
    /* What the cases without windows find is the clean run's to tell. */
    g_autoptr(TrialResult) unheard = trial_result_new("");
    if (subject > API_TWINS && *result->schedule)
        play->docket.result = unheard;
    run(play);
    play->docket.result = play->trial->result;
    if (result->findings->len > findings)
        mark_witnesses(play, first_event, api_case_names[play->docket.subject]);
}

/* The clean run lists every case, in order. */
static void list_cases(struct play *play)
{
    g_autoptr(GPtrArray) judged = g_steal_pointer(&play->docket.result->cases);
    play->docket.result->cases = cases_new();
    EACH (struct case_result, row, judged)
        if (!g_str_equal(row->check, play->docket.check->name))
            cases_add(play->docket.result->cases, row);
    for (enum api_case subject = 0; subject < API_CASE_COUNT; subject++) {
        play->docket.subject = subject;
        EACH (struct case_result, row, judged)
            if (g_str_equal(row->check, play->docket.check->name) &&
                g_str_equal(row->name, api_case_names[subject]))
                cases_add(play->docket.result->cases, row);
        docket_not_tried(&play->docket, play->docket.spec->skipped & 1U << subject ? "skipped"
                                        : subject == API_FAILURE_BEFORE_COMMIT
                                            ? "no fault struck there"
                                            : "an earlier case stopped it");
    }
}

/* What came before must not be counted as a case's effect. */
static bool let_earlier_work_end(struct play *play)
{
    struct trial *trial = play->trial;
    if (trial->result->faults_struck > 0)
        settle_finally(trial);
    else if (trial->scenario->workload->len > 0)
        settle_for(trial, affordable_us(trial, trial->scenario->settle_within_us));
    settle_restart_horizon(trial);
    settle_until(trial, play_is_idle, NULL);
    return play_count(play, &play->count);
}

static void play_cases(struct play *play)
{
    if (!is_clean_run(play))
        recall_habits(play);
    if (!has_said_all(play) && let_earlier_work_end(play))
        play_case(play, API_FIRST_REQUEST, play_first_and_retry);
    if (!has_said_all(play))
        play_case(play, API_FIRST_REQUEST, find_new_operations);
    for (enum api_case subject = API_TWINS; subject < API_CASE_COUNT; subject++)
        if (!has_said_all(play) && !(play->docket.spec->skipped & 1U << subject))
            play_case(play, subject, later_cases[subject]);
    if (is_clean_run(play)) {
        save_habits(play);
        list_cases(play);
    }
}

void contracts_play(struct trial *trial)
{
    EACH (struct check_spec, check, trial->scenario->checks) {
        if (check->kind != CHECK_IDEMPOTENT)
            continue;
        struct play *play = play_new(trial, check);
        g_ptr_array_add(trial->plays, play);
        play->stopped = trial->abandoned && trial->result->faults_struck > 0;
        play_cases(play);
    }
    /* Two checks may count the same table. */
    EACH (struct play, play, trial->plays)
        if (play_index + 1 < trial->plays->len &&
            ((struct play *)trial->plays->pdata[play_index + 1])->entries->len > 0)
            play_count(play, &play->count);
}

void contracts_conclude(struct trial *trial)
{
    EACH (struct play, play, trial->plays)
        if (trial->result->findings->len == 0 && play->entries->len > 0)
            play_finds_no_late_effect(play);
}
