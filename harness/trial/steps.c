/* Every gate comes here. It decides which steps are effective, numbers and records them, and shows
 * them to the faults. */
#include "trial/fault.h"

/* With nothing to do, a step that recurs after this many different waits is housekeeping. */
enum { HOUSEKEEPING_SIGHTINGS = 3 };

struct sighting {
    unsigned times;
    int64_t last_wait_us;
};

static char *signature_of(const struct gate *gate, bool empty)
{
    const struct step *step = gate->step;
    return g_strdup_printf("%s %s %x %d %s", ((struct replica *)gate->owner)->spec->name,
                           step_kind_names[step->kind], step->shape, empty, step->label);
}

static bool is_housekeeping(const struct trial *trial, const struct gate *gate, bool empty)
{
    g_autofree char *signature = signature_of(gate, empty);
    return json_object_get(trial->housekeeping, signature) != NULL;
}

/* The idle run records nothing, and only looks for what recurs. */
static void sight(struct trial *trial, const struct gate *gate)
{
    if (gate->side != (gate->step->kind == STEP_POINT ? SIDE_BEFORE : SIDE_AFTER) ||
        gate->step->did_nothing)
        return;
    char *signature = signature_of(gate, gate->step->answer_was_empty);
    struct sighting *sighting = g_hash_table_lookup(trial->sightings, signature);
    if (sighting)
        g_free(signature);
    else
        g_hash_table_insert(trial->sightings, signature, sighting = g_new0(struct sighting, 1));
    sighting->times += sighting->last_wait_us != trial->last_wait_began_us;
    sighting->last_wait_us = trial->last_wait_began_us;
    if (sighting->times < HOUSEKEEPING_SIGHTINGS && gate->step->kind != STEP_READ)
        settle_note_activity(trial, false);
}

/* Work that the schema had left recurs too, but it ends. */
json_t *steps_housekeeping(const struct trial *trial)
{
    json_t *signatures = json_object();
    int64_t halfway_us = (trial->began_us + trial_now_us(trial)) / 2;
    GHashTableIter sightings;
    void *signature, *value;
    for (g_hash_table_iter_init(&sightings, trial->sightings);
         g_hash_table_iter_next(&sightings, &signature, &value);) {
        const struct sighting *sighting = value;
        if (sighting->times >= HOUSEKEEPING_SIGHTINGS && sighting->last_wait_us >= halfway_us)
            json_object_set_new(signatures, signature, json_true());
    }
    return signatures;
}

static unsigned *counter(const struct trial *trial, const struct window *like, unsigned replica)
{
    char *name = g_strdup_printf("%s.%u %d %s", like->service, replica, like->step, like->label);
    unsigned *count = g_hash_table_lookup(trial->counts, name);
    if (count)
        g_free(name);
    else
        g_hash_table_insert(trial->counts, name, count = g_new0(unsigned, 1));
    return count;
}

unsigned steps_taken(const struct trial *trial, const struct window *like)
{
    return *counter(trial, like, like->replica);
}

static bool shares_a_table_with_work(const struct trial *trial, const struct step *commit)
{
    g_auto(GStrv) tables = g_strsplit(commit->label, "+", -1);
    bool working = false; /* A start writes where heartbeats will. */
    EACH (struct history_event, event, trial->result->history->events) {
        working |= event->kind == EVENT_WORKLOAD;
        if (!working || event->kind != EVENT_STEP || event->step != STEP_COMMIT)
            continue;
        g_auto(GStrv) written = g_strsplit(event->label, "+", -1);
        for (char **table = written; *table; table++)
            if (g_strv_contains((const char *const *)tables, *table))
                return true;
    }
    return false;
}

/* A queue claims and finishes its own periodic jobs with the same statements as real ones. Only the
 * circumstances tell them apart: real ones follow real work, and write where it wrote. */
static bool carries_work(const struct trial *trial, const struct step *step)
{
    if (trial->starting)
        return false;
    bool at_once = trial->last_wait_began_us < trial->last_activity_us;
    bool awaited =
        g_hash_table_size(trial->pending_since) > 0 &&
        trial_now_us(trial) - trial->last_activity_us < trial->scenario->settle_within_us;
    if (step->kind == STEP_DELIVER)
        return at_once;
    bool tables_unknown = !step->refusable; /* Of a procedure. */
    return step->kind == STEP_COMMIT &&
           (tables_unknown ? awaited
                           : (at_once || awaited) && shares_a_table_with_work(trial, step));
}

/* A poll that keeps finding the same rows while nothing else happens is one read. */
static bool is_effective(struct trial *trial, const struct gate *gate)
{
    if (is_housekeeping(trial, gate, false))
        return carries_work(trial, gate->step);
    if (gate->step->kind == STEP_READ)
        return g_hash_table_add(trial->recent_reads, signature_of(gate, false));
    return true;
}

static bool carries_news(struct trial *trial, const struct step *step)
{
    bool news = false;
    size_t index;
    json_t *row;
    json_array_foreach (step->rows, index, row) {
        const char *raw =
            json_string_value(json_object_get(row, json_object_get(row, "raw") ? "raw" : "body"));
        news |= g_hash_table_add(trial->payloads,
                                 g_strdup_printf("%d %x", step->kind, g_str_hash(raw ? raw : "")));
    }
    return news;
}

static void note_activity(struct trial *trial, const struct gate *gate)
{
    if (gate->step->kind == STEP_READ || gate->step->kind == STEP_POINT)
        return;
    /* It might be housekeeping after all, which would keep itself going. */
    if (is_housekeeping(trial, gate, false))
        return;
    g_hash_table_remove_all(trial->recent_reads);
    /* An error page with a time in it is no news. */
    settle_note_activity(trial, gate->step->kind != STEP_REPLY && carries_news(trial, gate->step));
}

static void record(struct trial *trial, struct gate *gate)
{
    struct replica *replica = gate->owner;
    struct step *step = gate->step;
    struct history_event *event = step->record =
        trial_record(trial, EVENT_STEP, replica, step->label, step->detail);
    event->step = step->kind;
    event->peer = g_strdup(gate->peer);
    event->outcome = OUTCOME_WITHHELD;
    struct window window = event_window(event, SIDE_BEFORE);
    event->n = ++*counter(trial, &window, 0);
    if (replica->number)
        ++*counter(trial, &window, replica->number);
    replica->took_step = true;
    g_hash_table_insert(trial->rows_by_event, event, json_incref(step->rows));
}

static void enter_in_ledger(struct trial *trial, const struct gate *gate)
{
    size_t index;
    json_t *row;
    json_array_foreach (gate->step->rows, index, row) {
        if (gate->step->kind == STEP_CALL)
            ledger_add(trial, LEDGER_CALLS, row, gate->owner, OUTCOME_WITHHELD);
        else if (gate->step->kind != STEP_REPLY)
            ledger_add_message(trial, row, gate->step->kind, gate->owner, OUTCOME_WITHHELD);
    }
}

static void set_outcome(const struct step *step, enum outcome outcome)
{
    if (step->record)
        ((struct history_event *)step->record)->outcome = outcome;
    for (size_t i = 0; i < json_array_size(step->rows); i++)
        ledger_set_outcome(json_array_get(step->rows, i), outcome);
}

static void retract(struct trial *trial, struct gate *gate)
{
    struct history_event *event = g_steal_pointer(&gate->step->record);
    struct window window = event_window(event, SIDE_BEFORE);
    unsigned *count = counter(trial, &window, 0);
    *count -= *count == event->n;
    if (event->replica)
        --*counter(trial, &window, event->replica);
    g_hash_table_remove(trial->rows_by_event, event);
    GPtrArray *events = trial->result->history->events;
    guint index = events->len - 1;
    while (events->pdata[index] != event)
        index--;
    g_ptr_array_remove_index(events, index);
}

static bool passes_before(struct trial *trial, struct gate *gate)
{
    enter_in_ledger(trial, gate);
    if (is_effective(trial, gate)) {
        record(trial, gate);
        if (faults_strike(trial, gate))
            return false;
    }
    set_outcome(gate->step, OUTCOME_ARRIVED);
    return true;
}

/* Only the answer tells an empty poll from a claim, so some steps are taken back here. */
static bool passes_after(struct trial *trial, struct gate *gate)
{
    struct step *step = gate->step;
    struct history_event *event = step->record;
    if (!event)
        return true;
    if (event->outcome != OUTCOME_ARRIVED) {
        settle_note_activity(trial, false);
        return true;
    }
    for (size_t i = 0; i < json_array_size(step->rows); i++)
        if (step->did_nothing || json_object_get(json_array_get(step->rows, i), ROW_DID_NOTHING))
            ledger_remove(trial, json_array_get(step->rows, i));
    if (!step->did_nothing && !(step->answer_was_empty && is_housekeeping(trial, gate, true))) {
        note_activity(trial, gate);
        return !faults_strike(trial, gate);
    }
    if (!faults_struck_at(trial, event))
        retract(trial, gate);
    return true;
}

static bool passes(struct trial *trial, struct gate *gate)
{
    return gate->side == SIDE_BEFORE ? passes_before(trial, gate) : passes_after(trial, gate);
}

/* Any step could take a while on a network. Letting each wait until all have come to rest gives the
 * same order of steps, and the same batches, in every run, and makes concurrent work take turns.
 * A reply does not wait, so it comes before any step that was sent along with it. */
static bool waits_for_quiet(const struct trial *trial, const struct gate *gate)
{
    enum step_kind kind = gate->step->kind;
    if (gate->side != SIDE_BEFORE || trial->rig->restless || kind == STEP_READ ||
        kind == STEP_POINT || kind == STEP_REPLY)
        return false;
    return kind == STEP_DELIVER ||
           !(is_housekeeping(trial, gate, false) || is_housekeeping(trial, gate, true));
}

bool steps_watch(struct gate *gate)
{
    struct replica *replica = gate->owner;
    struct trial *trial = replica->rig->trial;
    if (!trial || !replica->spec)
        return true;
    if (replica_is_blocked(replica) ||
        (!trial->unwatched && !trial->sightings && waits_for_quiet(trial, gate))) {
        g_queue_push_tail(&trial->deferred, gate);
        return false;
    }
    if (trial->sightings)
        sight(trial, gate);
    return trial->unwatched || trial->sightings || passes(trial, gate);
}

/* Steps that a service has under way together may arrive in any order. The one that can lose a
 * message is the ack first, as when a handler does not wait for its own write. */
static GList *ack_ahead_of(GList *first)
{
    const struct gate *work = first->data;
    for (GList *node = first; node && work->step->kind != STEP_DELIVER; node = node->next) {
        const struct gate *gate = node->data;
        if (gate->owner == work->owner && gate->step->kind == STEP_ACK && gate->side == SIDE_BEFORE)
            return node;
    }
    return first;
}

bool steps_release_deferred(struct trial *trial)
{
    for (GList *node = trial->deferred.head; node; node = node->next) {
        if (replica_is_blocked(((struct gate *)node->data)->owner))
            continue;
        node = ack_ahead_of(node);
        struct gate *gate = node->data;
        g_queue_delete_link(&trial->deferred, node);
        if (trial->unwatched || passes(trial, gate))
            gate->release(gate, RELEASE_OPEN);
        return true;
    }
    return false;
}

void steps_let_go(struct trial *trial, struct gate *gate, enum release how)
{
    if (how == RELEASE_REFUSE)
        set_outcome(gate->step, OUTCOME_INJECTED);
    else if (how == RELEASE_OPEN && gate->side == SIDE_BEFORE)
        set_outcome(gate->step, OUTCOME_ARRIVED);
    settle_note_activity(trial, false);
    gate->release(gate, how);
}

static bool is_among(const struct gate *gate, const struct replica *replica, const char *peer)
{
    return gate && (!replica || gate->owner == replica) &&
           (!peer || g_strcmp0(gate->peer, peer) == 0);
}

void steps_cut(struct trial *trial, const struct replica *replica, const char *peer)
{
    EACH (struct strike, strike, trial->strikes)
        if (is_among(strike->gate, replica, peer))
            strike_release(strike, RELEASE_CUT);
    for (GList *node = trial->deferred.head; node;) {
        struct gate *gate = node->data;
        if (!is_among(gate, replica, peer)) {
            node = node->next;
            continue;
        }
        g_queue_delete_link(&trial->deferred, node);
        gate->release(gate, RELEASE_CUT);
        node = trial->deferred.head; /* That may have changed the queue. */
    }
}

static bool mentions(const json_t *rows, const char *subject)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *body = json_string_value(json_object_get(json_array_get(rows, i), "body"));
        for (const char *at = body; at && (at = strstr(at, subject)); at++)
            if ((at == body || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(subject)]))
                return true;
    }
    return false;
}

void steps_mark_witness(struct trial *trial, const char *subject)
{
    g_autoptr(GHashTable) carriers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (struct history_event, event, trial->result->history->events) {
        if (!*subject || !mentions(g_hash_table_lookup(trial->rows_by_event, event), subject))
            continue;
        event->witness = g_strdup(subject);
        if (event->outcome == OUTCOME_ARRIVED)
            event->again = !g_hash_table_add(
                carriers, g_strdup_printf("%s %d %s", event->actor, event->step, event->label));
    }
}
