/* One of the workload's requests or messages is overtaken by the next. What a service publishes is
 * left alone: the brokers keep its order. */
#include "trial/fault.h"

static bool applies(const struct trial *trial, const struct gate *gate)
{
    const struct entry *entry = trial->swappable;
    if (!entry || gate->step->kind == STEP_REPLY)
        return entry && gate_request(gate) == &entry->request;
    g_autofree char *topic = entry->kind == ENTRY_PUBLISH ? step_label(entry->publish.topic) : NULL;
    return g_strcmp0(topic, gate->step->label) == 0 &&
           g_strcmp0(entry->publish.to, gate->peer) == 0;
}

bool faults_postpone(struct trial *trial, const struct entry *entry)
{
    struct strike *strike =
        entry->kind == ENTRY_REQUEST
            ? faults_strike_ahead(trial, FAULT_REORDER, VARIANT_NONE, STEP_REPLY, entry->request.to,
                                  entry->request.name)
            : faults_strike_ahead(trial, FAULT_REORDER, VARIANT_NONE, STEP_DELIVER, NULL,
                                  entry->publish.topic);
    if (strike)
        strike_end(strike);
    return strike != NULL;
}

const struct fault_type fault_reorder = {
    .steps = {[SIDE_BEFORE] = ON(DELIVER) | ON(REPLY)},
    .applies = applies,
};
