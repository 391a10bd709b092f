/* One trial while it runs, and what its parts offer each other.
 *
 * Traffic is handled as it comes. Everything else (a restart, a retry, the rest of a fault) happens
 * one thing at a time, when the lane is quiet. That is what makes a schedule replay the same way.
 */
#pragma once

#include "check/check.h"
#include "trial/rig.h"

struct trial {
    struct rig *rig;
    const struct scenario *scenario;
    struct lane *lane;
    const struct trial_order *order;
    struct trial_result *result;
    GError *error; /* Ends the trial. */
    int64_t began_us;
    bool recycles;         /* Connections that are idle at its end may serve the next trial. */
    bool starting;         /* The services have not all been ready yet. */
    bool start_was_struck; /* A fault came before they were. */
    bool unwatched;        /* The trial is over: traffic passes, and makes no steps. */
    bool checking;         /* A check's command runs. Steps are recorded, but have no windows. */
    bool abandoned;        /* A client gave up, so its request may or may not have taken effect. */
    bool cut_short;        /* Time ran out before recovery could be judged. */
    bool strayed; /* A service went round the proxy as it started, which cut the trial short. */

    GQueue agenda;

    /* steps.c */
    const json_t *housekeeping; /* The signatures of steps that services take with nothing to do. */
    GHashTable *sightings;      /* In the idle run only, which finds those. */
    GHashTable *counts;         /* Of steps, by their name. */
    GHashTable *recent_reads, *payloads;
    GHashTable *rows_by_event;
    GHashTable *contents; /* The ledger's long strings, by their own text. */
    uint64_t content_bytes;
    GQueue deferred; /* Gates that wait for quiet. */

    /* settle.c */
    int64_t last_activity_us, recovering_since_us, last_wait_began_us;
    int64_t last_novelty_real_us, last_quiet_real_us;
    int64_t longest_stride_us; /* During a vigil; otherwise 0. */
    unsigned stale_steps;      /* Since anything new happened. */
    unsigned jumps_since_activity;
    unsigned refusals;
    GHashTable *pending_since; /* When each pending row was first seen. */
    bool pending_unknown;

    GPtrArray *strikes;
    GPtrArray *exchanges, *calls, *requests, *tasks;
    unsigned open_requests;
    GPtrArray *plays;    /* contract/ */
    GHashTable *answers; /* answers.c */
    GHashTable *sink_states;
    GHashTable *taken_down;        /* By the workload. */
    const struct entry *swappable; /* The entry under way, if the next one could overtake it. */
    unsigned turn;                 /* Of replicas, to take requests. */
    json_t *ledger;
    int64_t ledger_seq;
};

/* trial.c */
int64_t trial_now_us(const struct trial *trial);
struct history_event *trial_record(struct trial *trial, enum event_kind kind,
                                   const struct replica *replica, const char *label,
                                   const char *detail);
void trial_end(struct trial *trial);           /* Stops the services, and frees it. */
char *stray_connection(const struct rig *rig); /* A sentence about it, or NULL. */

/* agenda.c: what is to be done later, each at a quiet moment. */
enum timing {
    WHEN_DUE,     /* No jump passes it. */
    WHEN_ROUGHLY, /* Like a service's timer, which a long jump may overshoot. */
    WHEN_IDLE,    /* When nothing else can go on without time passing. Takes no delay. */
};
typedef void (*action)(struct trial *trial, void *subject);
void agenda_add(struct trial *trial, enum timing timing, int64_t delay_us, action act,
                void *subject);
void agenda_cancel(struct trial *trial, action act, const void *subject);
bool agenda_has(const struct trial *trial, action act);
bool agenda_do_due(struct trial *trial);
bool agenda_do_idle(struct trial *trial);
int64_t agenda_next_us(const struct trial *trial, enum timing timing); /* From now; or INT64_MAX. */

/* settle.c */
typedef bool (*goal)(struct trial *trial, void *subject);
/* Lets the system run and time pass until the goal holds at a quiet moment. False if the time to
 * recover runs out first, or on an error. */
bool settle_until(struct trial *trial, goal reached, void *subject);
void settle_for(struct trial *trial, int64_t duration_us);
void settle_visible_work(struct trial *trial);
bool settle_is_complete(struct trial *trial);
bool settle_finally(struct trial *trial); /* True if that was before the horizon. */
void settle_to_horizon(struct trial *trial);
void settle_note_activity(struct trial *trial, bool novel);
void settle_restart_horizon(struct trial *trial);
bool settle_is_overdue(const struct trial *trial); /* Recovery has had all its time. */
bool on_real_time(const struct trial *trial);
int64_t affordable_us(const struct trial *trial, int64_t duration_us); /* Shorter on real time. */
int64_t horizon_us(const struct trial *trial);
int64_t services_last_wake_us(struct trial *trial, const struct replica *except);

/* owed.c */
void owed_observe(struct trial *trial);
bool owed_backlog(struct trial *trial, struct backlog *backlog); /* False if a broker is away. */
bool owed_visibly(struct trial *trial, bool counting_suspicion);

/* steps.c */
bool steps_watch(struct gate *gate);
bool steps_release_deferred(struct trial *trial);
void steps_let_go(struct trial *trial, struct gate *gate, enum release how); /* A held gate. */
/* Cuts the gates that are held, of one replica or peer; NULL stands for any. */
void steps_cut(struct trial *trial, const struct replica *replica, const char *peer);
unsigned steps_taken(const struct trial *trial, const struct window *like);
json_t *steps_housekeeping(const struct trial *trial); /* What the idle run found. */
void steps_mark_witness(struct trial *trial, const char *subject);

/* services.c */
void services_start(struct trial *trial);
bool services_tend(struct trial *trial); /* Deals with one exit, if there is one. */
void services_note_crash_loops(struct trial *trial);
void services_stop(struct trial *trial);
void replica_kill(struct replica *replica); /* May be called from a gate. */
void replica_bury(struct trial *trial, struct replica *replica);
void replica_restart(struct trial *trial, void *replica);
void replica_freeze(struct replica *replica);
void replica_thaw(struct replica *replica);
bool replica_is_blocked(const struct replica *replica);

/* peers.c: servers and sinks, taken away and brought back. Absences add up. */
void peer_take_down(struct trial *trial, const char *name);
void peer_bring_up(struct trial *trial, const char *name);

/* exchange.c: one HTTP request to a service. Its answer is a reply step. */
struct exchange {
    struct gate gate;
    struct trial *trial;
    const struct request_spec *spec; /* If it is the workload's own, and no duplicate. */
    char *label;
    struct http_fetch *fetch;
    struct http_message *answer; /* What the service said, whether heard or not. */
    bool heard, over;
    action ended; /* Called once, with `subject`. */
    void *subject;
};
struct exchange *exchange_start(struct trial *trial, const char *service, const char *label,
                                const struct http_message *request, action ended, void *subject);
void exchange_give_up(struct exchange *exchange);
void exchange_free(struct exchange *exchange);

/* calls.c, sinks.c */
struct call;
void calls_take(struct http_call *call, struct http_message *request, void *endpoint);
void call_free(struct call *call);
struct sink_state {
    unsigned absences, turn;
    GHashTable *keys;
};
struct sink_state *sink_state(struct trial *trial, const char *name);
void sink_state_free(struct sink_state *state);
struct http_message *sink_receive(struct trial *trial, const struct sink_spec *sink,
                                  const struct http_message *request, bool *effect);

/* client.c: the workload's requests, with their retries. */
struct request;
void client_send(struct trial *trial, const struct entry *entry);
void client_send_duplicate(struct trial *trial, const struct request_spec *spec);
bool client_is_waiting(const struct trial *trial);
bool client_was_refused(const struct trial *trial);   /* And will try again. */
GPtrArray *client_answers(const struct trial *trial); /* struct answer */
void request_free(struct request *request);

/* tasks.c: the user's SQL and commands, which run beside the services. */
struct task;
void task_start_sql(struct trial *trial, const struct entry *entry);
struct task *task_start_command(struct trial *trial, const char *command, int line);
bool tasks_tend(struct trial *trial);
bool tasks_running(const struct trial *trial);
char *task_await(struct trial *trial, struct task *task); /* How it failed, or NULL. */
void task_free(struct task *task);

/* workload.c */
void workload_run(struct trial *trial);

/* ledger.c */
enum ledger_table { LEDGER_REQUESTS, LEDGER_CALLS, LEDGER_MESSAGES, LEDGER_TABLE_COUNT };
json_t *ledger_new(void);
/* The row stays the caller's to fill in further. `replica` is NULL for the client. */
void ledger_add(struct trial *trial, enum ledger_table table, json_t *row,
                const struct replica *replica, enum outcome outcome);
void ledger_add_message(struct trial *trial, json_t *row, enum step_kind event,
                        const struct replica *replica, enum outcome outcome);
void ledger_set_outcome(json_t *row, enum outcome outcome);
void ledger_remove(struct trial *trial, const json_t *row);
json_t *ledger_headers(const struct http_message *message);

/* ledger_query.c */
bool ledger_is_needed(const char *sql);
/* A read-only query of the user's, with the ledger in view. */
struct ledger_query {
    const char *sql;
    bool *reads_tables;   /* If given, is told whether it read any of the service's own. */
    bool received_only;   /* Leaves out calls and messages that were withheld or refused. */
    json_t *column_names; /* If given, an array that gets them. */
};
json_t *ledger_query(struct trial *trial, struct ledger_query query, GError **error);

/* judge.c */
void judge_midway(struct trial *trial, const GPtrArray *checks);
void judge_finally(struct trial *trial);

/* secrets.c: takes them out of the trial's result and error. Nothing may be judged after it. */
void trial_hide_secrets(struct trial *trial);
