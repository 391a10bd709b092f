#include "trial/contract/play.h"

#include "check/rows.h"
#include "trial/fault.h"

struct play *play_new(struct trial *trial, const struct check_spec *check)
{
    struct play *play = g_new(struct play, 1);
    *play = (struct play){
        .trial = trial,
        .docket = {.check = check,
                   .spec = check->idempotent,
                   .profile = &profiles[check->idempotent->profile],
                   .result = trial->result,
                   .unit = 1},
        .habits.unique = check->idempotent->unique,
        .entries = g_ptr_array_new_with_free_func((GDestroyNotify)derived_entry_free),
        .responses = g_ptr_array_new_with_free_func(g_free),
        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .faults_seen = trial->result->faults_struck,
        .count_at_fault = -1,
    };
    return play;
}

void play_free(struct play *play)
{
    g_ptr_array_unref(play->entries);
    g_ptr_array_unref(play->responses);
    g_ptr_array_unref(play->lists);
    g_free(play);
}

static bool read_count(struct play *play, int64_t *count, GError **error)
{
    struct ledger_query query = {.sql = play->docket.spec->effects, .received_only = true};
    g_autoptr(json_t) rows = ledger_query(play->trial, query, error);
    if (!rows)
        return false;
    const json_t *row = json_array_get(rows, 0);
    const char *value = row_value(row, 0) ? row_value(row, 0) : "0"; /* The sum of no rows. */
    return (json_array_size(rows) == 1 && json_array_size(row) == 1 &&
            g_ascii_string_to_signed(value, 10, 0, G_MAXINT64, count, NULL)) ||
           FAIL(error, "expected one whole number, as from SELECT count(*) FROM orders");
}

bool play_count(struct play *play, int64_t *count)
{
    struct trial *trial = play->trial;
    g_autoptr(GError) error = NULL;
    if (!trial->error && !trial->cut_short && read_count(play, count, &error))
        return true;
    play->stopped = true;
    if (!error)
        return false;
    g_prefix_error(&error, "check \"%s\": effects: ", play->docket.check->name);
    rig_locate(trial->rig, play->docket.check->line, &error);
    if (trial->result->faults_struck > 0)
        lines_add(trial->result->reasons, "%s", error->message);
    else
        trial->error = g_steal_pointer(&error);
    return false;
}

struct variation play_new_operation(struct play *play)
{
    /* Two steps apart, since other content is one step from its operation's. */
    return (struct variation){
        .key = ++play->keys,
        .rewrite = {.unique = play->habits.unique, .serial = 2 * play->serials++}};
}

/* Whether the effect is there before the client tries again tells a lost answer from an early
 * failure. */
static void look_after_fault(struct play *play)
{
    const struct trial *trial = play->trial;
    if (trial->result->faults_struck > play->faults_seen && play->count_at_fault < 0 &&
        trial->rig->postgres->server.absences == 0 &&
        !read_count(play, &play->count_at_fault, NULL))
        play->count_at_fault = 0;
}

void contracts_notice_retry(struct trial *trial)
{
    look_after_fault(trial->plays->pdata[trial->plays->len - 1]);
}

bool play_is_idle(struct trial *trial, void *)
{
    return !client_is_waiting(trial) && !faults_active(trial);
}

struct awaited {
    struct play *play;
    int64_t count;
};

static bool effect_came(struct trial *trial, void *subject)
{
    struct awaited *awaited = subject;
    int64_t count;
    return play_is_idle(trial, NULL) &&
           (!play_count(awaited->play, &count) || count >= awaited->count);
}

/* An operation may do one part at once, and leave another to a worker. */
static bool more_follows(struct play *play)
{
    struct trial *trial = play->trial;
    int64_t before, after;
    if (!play_count(play, &before))
        return false;
    settle_for(trial, affordable_us(trial, trial->scenario->settle_within_us / 2));
    return play_count(play, &after) && after != before;
}

static void await_effects(struct play *play, bool owed)
{
    struct trial *trial = play->trial;
    int64_t answered_us = trial_now_us(trial), count;
    struct awaited awaited = {play, play->count + play->docket.unit};
    if (owed && !effect_came(trial, &awaited)) {
        settle_until(trial, effect_came, &awaited);
        if (play_count(play, &count) && count > play->count && !trial->result->faults_struck)
            play->habits.lag_us = MAX(play->habits.lag_us, trial_now_us(trial) - answered_us + 1);
    }
    bool learning = !trial->order->baseline && play->operations == 0;
    if (owed && learning && play->habits.lag_us == 0)
        play->habits.lag_us = more_follows(play);
    if (play->habits.lag_us == 0)
        return;
    /* An effect that is not owed would take as long as one that is. */
    settle_for(trial, affordable_us(
                          trial, MAX(trial->scenario->settle_within_us, 2 * play->habits.lag_us)));
    settle_restart_horizon(trial);
    settle_until(trial, play_is_idle, NULL);
}

static struct entry *add_entry(struct play *play, const char *name, struct variation variation,
                               enum manner manner)
{
    g_autofree char *label = g_strjoin(".", api_case_names[play->docket.subject], name, NULL);
    struct entry *entry = derived_entry_new(play->docket.check, label, variation);
    g_ptr_array_add(play->entries, entry);
    entry->request.retry = manner == SEND_ONCE ? RETRY_NEVER : RETRY_ALWAYS;
    /* Time-out, locked and too early: other words for 409. */
    g_array_append_vals(entry->request.retry_on, (int[]){408, 423, 425}, 3);
    if (manner == SEND_ONCE ||
        (manner == SEND_REPLAY && !play->trial->order->schedule->faults->len))
        g_array_set_size(entry->request.retry_on, 0);
    return entry;
}

static void send_entry(struct trial *trial, void *entry)
{
    client_send(trial, entry);
}

static struct response *response_new(struct play *play, GPtrArray *tries)
{
    struct response *response = g_new0(struct response, 1);
    response->tries = tries;
    g_ptr_array_add(play->lists, tries);
    g_ptr_array_add(play->responses, response);
    return response;
}

/* Of the entries from `first` on. */
static struct response *gather(struct play *play, guint first)
{
    GPtrArray *all = client_answers(play->trial);
    g_ptr_array_add(play->lists, all);
    GPtrArray *tries = g_ptr_array_new();
    struct response *response = response_new(play, tries);
    EACH (struct answer, answer, all)
        for (guint i = first; i < play->entries->len; i++) {
            if (answer->request != &((struct entry *)play->entries->pdata[i])->request)
                continue;
            g_ptr_array_add(tries, answer);
            /* The last try of a client that ran out of time may still be under way. */
            if (!response->unanswered)
                response->last = answer;
            response->unanswered |= answer->unanswered;
        }
    return response;
}

static void stop_retrying(struct play *play, guint first)
{
    for (guint i = first; i < play->entries->len; i++)
        ((struct entry *)play->entries->pdata[i])->request.retry = RETRY_NEVER;
    settle_restart_horizon(play->trial);
    settle_until(play->trial, play_is_idle, NULL);
}

const struct response *play_send(struct play *play, const char *name, struct variation variation,
                                 enum manner manner, bool is_new)
{
    struct trial *trial = play->trial;
    if (play->stopped)
        return NULL;
    guint first = play->entries->len;
    trial->checking = manner == SEND_ONCE;
    settle_restart_horizon(trial);
    for (int i = 0; i < (manner == SEND_TWINS ? 2 : 1); i++)
        agenda_add(trial, WHEN_DUE, 0, send_entry, add_entry(play, name, variation, manner));
    bool answered = settle_until(trial, play_is_idle, NULL);
    struct response *response = gather(play, first);
    if (!answered)
        stop_retrying(play, first);
    bool succeeded = false;
    EACH (const struct answer, answer, response->tries)
        succeeded |= answer_succeeded(answer);
    await_effects(play, is_new && succeeded && (manner != SEND_ONCE || play->habits.lag_us > 0));
    trial->checking = false;
    look_after_fault(play);
    /* A fault may have sent a copy meanwhile. */
    if (answered)
        response = gather(play, first);

    int64_t before = play->count;
    play->stopped |= !response->last;
    if (play->stopped || !play_count(play, &play->count))
        return NULL;
    response->rise = play->count - before;
    play->operations += response->rise > 0;
    if (manner == SEND_ONCE && response->last->status == 429) {
        play->stopped = true;
        docket_doubt(&play->docket, CASE_NOT_TRIED, "rate-limited",
                     "the API answered 429; raise its rate limit for this test");
        return NULL;
    }
    return response;
}

const struct response *play_join(struct play *play, const struct response *first,
                                 const struct response *second)
{
    GPtrArray *tries = g_ptr_array_new();
    g_ptr_array_extend(tries, (GPtrArray *)first->tries, NULL, NULL);
    g_ptr_array_extend(tries, (GPtrArray *)second->tries, NULL, NULL);
    struct response *both = response_new(play, tries);
    both->last = second->last;
    both->rise = first->rise + second->rise;
    both->unanswered = second->unanswered;
    return both;
}

bool play_finds_no_late_effect(struct play *play)
{
    int64_t expected = play->count + play->owed;
    if (!play_count(play, &play->count))
        return false;
    int64_t late = play->count - expected;
    if (late <= 0)
        return true;
    struct docket docket = play->docket;
    if (!docket.fault)
        docket.subject = API_LOST_ANSWER;
    docket.result = play->trial->result;
    const char *observed = "a further effect came later";
    play->stopped = true;
    if (late >= play->operations && play->trial->result->faults_struck == 0)
        return docket_doubt(&docket, CASE_INCONCLUSIVE, observed,
                            "the count of `effects` rose long after the answers; if each request "
                            "does that, raise the scenario's `settle_within`");
    return docket_object(
        &docket, DEMAND_REQUIRED, VIOLATION_DUPLICATE_EFFECT, observed,
        "the count of `effects` rose again after every request had had its effect");
}
