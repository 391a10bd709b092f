/* Each fault is one file in faults/, behind `struct fault_type`. A strike is one fault of the
 * schedule from the moment that it hits until it is over. */
#pragma once

#include "trial/state.h"

struct strike {
    struct trial *trial;
    const struct fault *fault;
    const struct history_event *event; /* The step that it hit. */
    struct replica *replica;
    const char *peer;
    struct gate *gate; /* NULL once released, which a later fault may do too. */
    json_t *rows;      /* The step's. */
    const struct request_spec *request;
    pid_t pid;   /* The replica's, at the time. */
    bool racing; /* The workload goes on at once, without waiting for work to drain. */
    bool over;
};

#define ON(kind) (1U << STEP_##kind)
#define ON_SENDS (ON(COMMIT) | ON(PUBLISH) | ON(ACK) | ON(CALL) | ON(WRITE))

struct fault_type {
    unsigned steps[SIDE_COUNT]; /* The kinds of step that have a window for it on each side. */
    /* Optional: whether the real component could do this here. */
    bool (*applies)(const struct trial *trial, const struct gate *gate);
    /* Called from inside the gate, which stays held. All but signals must go on the agenda.
     * NULL if the fault only ever strikes ahead of its step. */
    void (*strike)(struct trial *trial, struct strike *strike);
};

extern const struct fault_type fault_kill, fault_term, fault_cut, fault_error, fault_stall,
    fault_freeze, fault_duplicate, fault_reorder, fault_outage;

/* Notes the windows of a recorded step. True if a fault hit here, and holds the gate. */
bool faults_strike(struct trial *trial, struct gate *gate);

/* Some faults change how the workload sends, so they hit before the step that names them. */
void faults_notice_request(struct trial *trial, const struct request_spec *request);
bool faults_postpone(struct trial *trial, const struct entry *entry);
struct strike *faults_strike_ahead(struct trial *trial, enum fault_kind kind, enum variant variant,
                                   enum step_kind step, const char *service, const char *name);

bool faults_active(const struct trial *trial);
bool faults_racing(const struct trial *trial);
bool faults_struck_at(const struct trial *trial, const struct history_event *event);
bool faults_make_clients_give_up(const struct trial *trial);

void strike_release(struct strike *strike, enum release how);
void strike_end(struct strike *strike);
void strike_free(struct strike *strike);

/* The request that a reply answers, if it is the workload's own. */
const struct request_spec *gate_request(const struct gate *gate);

/* Counts a `duplicate.all` as struck. The workload then sends its messages again. */
void faults_strike_all(struct trial *trial);
