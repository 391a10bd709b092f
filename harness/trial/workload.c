/* Runs the workload's entries in order. */
#include "trial/answers.h"
#include "trial/fault.h"
#include "trial/take.h"

static void start_entry(struct trial *trial, void *entry);

static void fail_at(struct trial *trial, const struct entry *entry, const char *what,
                    const char *name)
{
    if (!trial->error) {
        (void)FAIL(&trial->error, what, name);
        rig_locate(trial->rig, entry->line, &trial->error);
    }
}

static void start_request(struct trial *trial, const struct entry *entry)
{
    if (http_method_known(entry->request.method))
        client_send(trial, entry);
    else
        fail_at(trial, entry,
                "the method %s cannot be sent; expected GET, POST, PUT, PATCH, DELETE, HEAD, "
                "OPTIONS or TRACE",
                entry->request.method);
}

static void start_publish(struct trial *trial, const struct entry *entry)
{
    struct server *broker = rig_server(trial->rig, entry->publish.to);
    if (g_hash_table_contains(trial->taken_down, entry->publish.to)) {
        fail_at(trial, entry, "cannot publish while %s is down", entry->publish.to);
        return;
    }
    if (!server_is_up(broker)) { /* A producer would keep trying. */
        agenda_add(trial, WHEN_ROUGHLY, SECOND_US, start_entry, (void *)entry);
        return;
    }
    g_autofree char *expanded = answers_fill_publish(trial, entry);
    if (!expanded)
        return;
    g_autoptr(json_t) row = broker->kind->publish(broker, &entry->publish, expanded, &trial->error);
    /* A fault can take a queue or an exchange away. Without one, the scenario has named the wrong
     * one. A queue that a fault has kept from ever being declared is waited for: nobody publishes
     * before a service's first start. */
    bool faulted = trial->result->faults_struck > 0;
    if (row ? trial->start_was_struck && json_object_get(row, "dropped")
            : faulted && trial->error->code == ERROR_REFUSED) {
        g_clear_error(&trial->error);
        agenda_add(trial, WHEN_ROUGHLY, SECOND_US, start_entry, (void *)entry);
        return;
    }
    if (!faulted && json_object_get(row, "dropped"))
        fail_at(trial, entry, "%s", json_string_value(json_object_get(row, "dropped")));
    if (!row) {
        rig_locate(trial->rig, entry->line, &trial->error);
        return;
    }
    g_autofree char *excerpt = text_excerpt(expanded, strlen(expanded), 60);
    g_autofree char *detail = g_strjoin("  ", entry->publish.topic, excerpt, NULL);
    trial_record(trial, EVENT_WORKLOAD, NULL, "publish", detail)->peer =
        g_strdup(entry->publish.to);
    ledger_add_message(trial, row, STEP_PUBLISH, NULL, OUTCOME_ARRIVED);
}

static struct history_event *record_text(struct trial *trial, const char *verb, const char *text)
{
    g_autofree char *excerpt = text_excerpt(text, strlen(text), 72);
    return trial_record(trial, EVENT_WORKLOAD, NULL, verb, excerpt);
}

static void start_sql(struct trial *trial, const struct entry *entry)
{
    record_text(trial, "sql", entry->text)->peer = g_strdup("postgres");
    task_start_sql(trial, entry);
}

static void start_command(struct trial *trial, const struct entry *entry)
{
    record_text(trial, "run", entry->text);
    task_start_command(trial, entry->text, entry->line);
}

/* Each starts when the one before has got as far as its first step. */
static void start_together(struct trial *trial, const struct entry *entry)
{
    EACH (struct entry, member, entry->together)
        agenda_add(trial, WHEN_DUE, 0, start_entry, member);
}

static void advance(struct trial *trial, const struct entry *entry)
{
    g_autofree char *duration = duration_text(entry->advance_us);
    trial_record(trial, EVENT_WORKLOAD, NULL, "advance", duration);
    if (affordable_us(trial, entry->advance_us) == entry->advance_us) {
        settle_for(trial, entry->advance_us);
        return;
    }
    lines_add(trial->result->reasons, "`advance: %s` on line %d needs the clock to move", duration,
              entry->line);
    trial->cut_short = true;
}

static void take_down(struct trial *trial, const struct entry *entry)
{
    trial_record(trial, EVENT_WORKLOAD, NULL, "down", entry->text);
    if (g_hash_table_add(trial->taken_down, entry->text))
        peer_take_down(trial, entry->text);
}

static void bring_up(struct trial *trial, const struct entry *entry)
{
    trial_record(trial, EVENT_WORKLOAD, NULL, "up", entry->text);
    if (g_hash_table_remove(trial->taken_down, entry->text))
        peer_bring_up(trial, entry->text);
}

static void check(struct trial *trial, const struct entry *entry)
{
    if (trial->rig->postgres->server.absences > 0)
        fail_at(trial, entry, "cannot check while %s is down", "postgres");
    else
        judge_midway(trial, entry->checks);
}

static const struct {
    void (*start)(struct trial *trial, const struct entry *entry);
    /* Traffic comes whenever it likes. The rest is the scenario's own staging, which waits until
     * the faults are over. */
    bool is_traffic;
} kinds[ENTRY_KIND_COUNT] = {
    [ENTRY_REQUEST] = {start_request, true},
    [ENTRY_PUBLISH] = {start_publish, true},
    [ENTRY_TOGETHER] = {start_together, true},
    [ENTRY_SQL] = {start_sql, false},
    [ENTRY_RUN] = {start_command, false},
    [ENTRY_ADVANCE] = {advance, false},
    [ENTRY_DOWN] = {take_down, false},
    [ENTRY_UP] = {bring_up, false},
    [ENTRY_CHECK] = {check, false},
};

static void start_entry(struct trial *trial, void *entry)
{
    kinds[((struct entry *)entry)->kind].start(trial, entry);
}

static bool is_traffic(const struct entry *entry)
{
    if (entry->kind == ENTRY_TOGETHER)
        EACH (struct entry, member, entry->together)
            if (!is_traffic(member))
                return false;
    return kinds[entry->kind].is_traffic;
}

static bool faults_are_over(struct trial *trial, void *)
{
    return !faults_active(trial);
}

static bool entry_is_over(struct trial *trial, void *)
{
    return !client_is_waiting(trial) && !tasks_running(trial) && !agenda_has(trial, start_entry);
}

/* False if the workload cannot go on. */
static bool run_entry(struct trial *trial, struct entry *entry, bool last)
{
    while (!is_traffic(entry) && faults_active(trial) && settle_until(trial, faults_are_over, NULL))
        settle_visible_work(trial);
    if (trial->error || trial->cut_short)
        return false;
    settle_restart_horizon(trial);
    take_begin_entry(trial, entry);
    start_entry(trial, entry);
    if (!is_traffic(entry))
        settle_restart_horizon(trial);
    bool over = settle_until(trial, entry_is_over, NULL);
    if (over && !last)
        settle_visible_work(trial);
    if (!over && (tasks_running(trial) || agenda_has(trial, start_entry))) {
        lines_add(trial->result->reasons, "the workload's entry on line %d did not end",
                  entry->line);
        trial->cut_short = true;
    }
    /* What the rest of the workload would have done is not owed. */
    trial->abandoned |= !over;
    return over;
}

/* A request whose answer others take values from keeps its place. */
static bool can_swap(const struct trial *trial, const struct entry *entry, const struct entry *next)
{
    if (entry->kind != ENTRY_REQUEST || next->kind != ENTRY_REQUEST)
        return entry->kind == ENTRY_PUBLISH && next->kind == ENTRY_PUBLISH;
    return !scenario_quotes(trial->scenario, entry->request.name) &&
           !scenario_quotes(trial->scenario, next->request.name);
}

static bool is_over_or_refused(struct trial *trial, void *unused)
{
    return entry_is_over(trial, unused) || client_was_refused(trial);
}

/* A handler may refuse a webhook that is early. Its sender goes on with others meanwhile. */
static bool overtake(struct trial *trial, struct entry *entry)
{
    if (!entry->request.message)
        return run_entry(trial, entry, false);
    take_begin_entry(trial, entry);
    start_entry(trial, entry);
    settle_until(trial, is_over_or_refused, NULL);
    settle_visible_work(trial);
    return !trial->error && !trial->cut_short;
}

static bool run_in_order(struct trial *trial, const GPtrArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        struct entry *entry = entries->pdata[i];
        bool swappable = i + 1 < entries->len && can_swap(trial, entry, entries->pdata[i + 1]);
        if (swappable && faults_postpone(trial, entry)) {
            trial->swappable = NULL;
            if (!overtake(trial, entries->pdata[++i]))
                return false;
        } else {
            trial->swappable = swappable ? entry : NULL;
        }
        if (!run_entry(trial, entry, i + 1 == entries->len))
            return false;
    }
    return true;
}

/* In their first order, the last message would cover up what stale ones had overwritten. */
static void send_messages_again(struct trial *trial, const GPtrArray *entries)
{
    settle_for(trial, affordable_us(trial, trial->scenario->max_delay_us));
    faults_strike_all(trial);
    for (guint i = entries->len; i-- > 0;)
        if (((struct entry *)entries->pdata[i])->message &&
            !run_entry(trial, entries->pdata[i], false))
            return;
}

void workload_run(struct trial *trial)
{
    g_autoptr(GPtrArray) entries = take_entries(trial);
    if (run_in_order(trial, entries) && trial->order->take->twice)
        send_messages_again(trial, entries);
    trial->swappable = NULL;
    /* The checks need it. */
    if (g_hash_table_remove(trial->taken_down, "postgres"))
        peer_bring_up(trial, "postgres");
}
