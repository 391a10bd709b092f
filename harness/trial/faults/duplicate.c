/* A request or a stream's message arrives again: after `max_delay`, or as a `twin` beside the
 * first. It is what a sender does that has lost its answer, so not where nobody would send again.
 */
#include "trial/fault.h"

static bool promises_at_most_once(const struct scenario *scenario)
{
    EACH (struct check_spec, check, scenario->checks)
        if (check->kind == CHECK_DELIVERY && check->delivery.promise == PROMISE_AT_MOST_ONCE)
            return true;
    return false;
}

static bool applies(const struct trial *trial, const struct gate *gate)
{
    if (gate->step->kind == STEP_REPLY) {
        const struct request_spec *request = gate_request(gate);
        return request && request->retry != RETRY_NEVER &&
               ((const struct exchange *)gate)->answer->status / 100 == 2;
    }
    const struct server *broker = rig_server(trial->rig, gate->peer);
    return broker && broker->kind->republish &&
           json_object_get(json_array_get(gate->step->rows, 0), "id") &&
           !promises_at_most_once(trial->scenario);
}

/* Steps go on in the order they came, so the first would commit before its twin was delivered. */
static void let_twin_catch_up(struct trial *trial, void *subject)
{
    const struct strike *strike = subject;
    for (GList *node = trial->deferred.tail; node; node = node->prev) {
        const struct gate *gate = node->data;
        if (gate->step->kind == STEP_DELIVER && g_strcmp0(gate->peer, strike->peer) == 0) {
            g_queue_unlink(&trial->deferred, node);
            g_queue_push_head_link(&trial->deferred, node);
            return;
        }
    }
}

static void send_again(struct trial *trial, void *subject)
{
    struct strike *strike = subject;
    struct server *broker = rig_server(trial->rig, strike->peer);
    if (strike->request) {
        client_send_duplicate(trial, strike->request);
    } else if (server_is_up(broker) && !trial->error) {
        g_autoptr(json_t) row = json_deep_copy(json_array_get(strike->rows, 0));
        json_object_del(row, "event");
        trial_record(trial, EVENT_WORKLOAD, NULL, "duplicate", strike->fault->window.label);
        if (broker->kind->republish(broker, row, &trial->error))
            ledger_add_message(trial, row, STEP_PUBLISH, NULL, OUTCOME_INJECTED);
        else if (trial->error->code == ERROR_REFUSED)
            g_clear_error(&trial->error);
        if (strike->fault->variant == VARIANT_TWIN)
            agenda_add(trial, WHEN_DUE, 0, let_twin_catch_up, strike);
    }
    strike_end(strike);
}

static void resume(struct trial *, void *subject)
{
    strike_release(subject, RELEASE_OPEN);
}

static void strike(struct trial *trial, struct strike *strike)
{
    bool twin = strike->fault->variant == VARIANT_TWIN;
    agenda_add(trial, WHEN_DUE, 0, resume, strike);
    agenda_add(trial, WHEN_DUE, twin ? 0 : affordable_us(trial, trial->scenario->max_delay_us),
               send_again, strike);
}

/* A request's twin is sent with it. It follows the reply only if an earlier fault struck in
 * between. */
void faults_notice_request(struct trial *trial, const struct request_spec *request)
{
    struct strike *twin = request->retry == RETRY_NEVER
                              ? NULL
                              : faults_strike_ahead(trial, FAULT_DUPLICATE, VARIANT_TWIN,
                                                    STEP_REPLY, request->to, request->name);
    if (twin) {
        twin->request = request;
        strike(trial, twin);
    }
}

const struct fault_type fault_duplicate = {
    .steps = {[SIDE_AFTER] = ON(DELIVER) | ON(REPLY)},
    .applies = applies,
    .strike = strike,
};
