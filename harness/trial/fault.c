/* Matches steps against the schedule. */
#include "trial/fault.h"

#include "trial/take.h"

static const struct fault_type *const types[FAULT_KIND_COUNT] = {
    [FAULT_KILL] = &fault_kill,
    [FAULT_TERM] = &fault_term,
    [FAULT_CUT] = &fault_cut,
    [FAULT_ERROR] = &fault_error,
    [FAULT_STALL] = &fault_stall,
    [FAULT_FREEZE] = &fault_freeze,
    [FAULT_DUPLICATE] = &fault_duplicate,
    [FAULT_REORDER] = &fault_reorder,
    [FAULT_OUTAGE] = &fault_outage,
};

static const char *const places[STEP_KIND_COUNT][SIDE_COUNT] = {
    [STEP_COMMIT] = {"before the commit reached PostgreSQL",
                     "after the commit, before hearing of it"},
    [STEP_READ] = {"before the read", "after the read, before its answer"},
    [STEP_PUBLISH] = {"before the publish reached the broker",
                      "after the publish, before hearing of it"},
    [STEP_DELIVER] = {"before the delivery reached it", "after the delivery, before its next step"},
    [STEP_ACK] = {"before the acknowledgement arrived", "after the acknowledgement"},
    [STEP_CALL] = {"before the call arrived", "after the call, before its answer"},
    [STEP_REPLY] = {"before the reply reached the client", "after the reply, before its next step"},
    [STEP_WRITE] = {"before the write arrived", "after the write, before hearing of it"},
    [STEP_POINT] = {"at the point", "at the point"},
};

static const struct fault *armed(const struct trial *trial)
{
    const GPtrArray *faults = trial->order->schedule->faults;
    return trial->result->faults_struck < faults->len ? faults->pdata[trial->result->faults_struck]
                                                      : NULL;
}

static struct strike *begin(struct trial *trial, struct replica *replica)
{
    const struct fault *fault = armed(trial);
    const struct window *window = &fault->window;
    struct strike *strike = g_new0(struct strike, 1);
    *strike = (struct strike){
        .trial = trial, .fault = fault, .replica = replica, .pid = replica->party.pid};
    g_ptr_array_add(trial->strikes, strike);
    trial->result->faults_struck++;
    trial->result->cost_an_answer = false;

    g_autofree char *place = g_strjoin(" ", places[window->step][window->side],
                                       window->step == STEP_POINT ? window->label : NULL, NULL);
    trial_record(trial, EVENT_FAULT, replica, fault_kind_names[fault->kind], place);
    settle_restart_horizon(trial);
    return strike;
}

/* A point has one window, whichever side a schedule names. */
static bool is_at(const struct trial *trial, const struct window *window, const struct gate *gate)
{
    const struct history_event *event = gate->step->record;
    return window->step == event->step &&
           (window->side == gate->side || event->step == STEP_POINT) &&
           g_str_equal(window->service, event->actor) && g_str_equal(window->label, event->label) &&
           (window->replica && event->replica
                ? window->replica == event->replica && window->n == steps_taken(trial, window)
                : window->n == event->n);
}

bool faults_strike(struct trial *trial, struct gate *gate)
{
    struct history_event *event = gate->step->record;
    if (trial->checking || !take_has_windows(trial, event))
        return false;
    fault_set *offered = &event->faults[gate->side];
    for (size_t kind = 0; kind < FAULT_KIND_COUNT; kind++)
        if ((types[kind]->steps[gate->side] & 1U << event->step) &&
            (!types[kind]->applies || types[kind]->applies(trial, gate)))
            *offered |= FAULT_BIT(kind);

    const struct fault *fault = armed(trial);
    if (!fault || !(*offered & FAULT_BIT(fault->kind)) || !types[fault->kind]->strike ||
        !is_at(trial, &fault->window, gate))
        return false;
    struct strike *strike = begin(trial, gate->owner);
    strike->event = event;
    strike->peer = gate->peer;
    strike->gate = gate;
    strike->rows = json_incref(gate->step->rows);
    strike->request = gate_request(gate);
    types[fault->kind]->strike(trial, strike);
    return true;
}

struct strike *faults_strike_ahead(struct trial *trial, enum fault_kind kind, enum variant variant,
                                   enum step_kind step, const char *service, const char *name)
{
    const struct fault *fault = armed(trial);
    if (!fault || fault->kind != kind || (variant != VARIANT_NONE && fault->variant != variant) ||
        fault->window.step != step || (service && !g_str_equal(fault->window.service, service)) ||
        steps_taken(trial, &fault->window) + 1 != fault->window.n)
        return NULL;
    g_autofree char *label = step_label(name);
    EACH (struct replica, replica, trial->rig->replicas)
        if (g_str_equal(replica->spec->name, fault->window.service) &&
            g_str_equal(label, fault->window.label))
            return begin(trial, replica);
    return NULL;
}

void faults_strike_all(struct trial *trial)
{
    const struct fault *fault = armed(trial);
    if (fault && fault->variant == VARIANT_ALL) {
        trial->result->faults_struck++;
        trial_record(trial, EVENT_FAULT, NULL, fault_kind_names[fault->kind],
                     "every message, the newest first");
    }
}

bool faults_active(const struct trial *trial)
{
    EACH (struct strike, strike, trial->strikes)
        if (!strike->over)
            return true;
    return false;
}

bool faults_racing(const struct trial *trial)
{
    EACH (struct strike, strike, trial->strikes)
        if (!strike->over && strike->racing)
            return true;
    return false;
}

bool faults_struck_at(const struct trial *trial, const struct history_event *event)
{
    EACH (struct strike, strike, trial->strikes)
        if (strike->event == event)
            return true;
    return false;
}

bool faults_make_clients_give_up(const struct trial *trial)
{
    const GPtrArray *strikes = trial->strikes;
    return strikes->len > 0 &&
           ((struct strike *)strikes->pdata[strikes->len - 1])->fault->variant == VARIANT_ABANDON;
}

void strike_release(struct strike *strike, enum release how)
{
    if (strike->gate)
        steps_let_go(strike->trial, g_steal_pointer(&strike->gate), how);
}

void strike_end(struct strike *strike)
{
    strike->over = true;
    settle_restart_horizon(strike->trial);
}

void strike_free(struct strike *strike)
{
    json_decref(strike->rows);
    g_free(strike);
}

const struct request_spec *gate_request(const struct gate *gate)
{
    return gate->step->kind == STEP_REPLY ? ((const struct exchange *)gate)->spec : NULL;
}
