/* What trials, scenarios and whole runs found. Every report is drawn from these values.
 * Constructors create every array, empty; each struct owns all that it points to. */
#pragma once

#include "model/cases.h"
#include "model/history.h"

/* Merging takes the maximum. */
enum verdict { VERDICT_PASS, VERDICT_INCONCLUSIVE, VERDICT_FAIL, VERDICT_COUNT };

enum violation_kind {
    VIOLATION_LOST,
    VIOLATION_PHANTOM,
    VIOLATION_DUPLICATE_EFFECT,
    VIOLATION_OUT_OF_ORDER,
    VIOLATION_STUCK,
    VIOLATION_PARKED,
    VIOLATION_RECEIPT,
    VIOLATION_INVARIANT,
    VIOLATION_KIND_COUNT,
};

extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const violation_kind_names[VIOLATION_KIND_COUNT];

/* One check's objection to one trial. */
struct finding {
    char *check;
    enum violation_kind kind;
    char *message;        /* "o1 took effect twice (2 attempts, 2 effects)" */
    char *subject;        /* The id that the message names, or NULL. */
    GPtrArray *witnesses; /* char: the first few offending rows. */
};

/* What a delivery check counted. */
struct counts {
    char *check;
    int64_t expected, attempts, effects, duplicate_attempts, duplicate_effects, lost, phantom;
};

/* What a `sql` check read. */
struct reading {
    char *check;
    char *value;
};

struct log {
    char *name; /* "relay", "relay.2", "postgres" */
    char *text; /* The end of its output, as valid UTF-8. */
};

typedef struct trial_result {
    char *schedule;
    GPtrArray *findings; /* struct finding */
    GPtrArray *reasons;  /* char: why the trial cannot pass, whatever the checks say. */
    GPtrArray *notes;    /* char: what the user should know; they change no verdict. */
    GPtrArray *counts;   /* struct counts */
    GPtrArray *readings; /* struct reading */
    GPtrArray *cases;    /* struct case_result */
    GPtrArray *logs;     /* struct log; only when the trial was asked for them. */
    struct history *history;
    unsigned faults_struck; /* Fewer than scheduled: the next one's window never came. */
    bool cost_an_answer;    /* After the last fault, a client that may give up had to retry. */
    int64_t oldest_pending_us;
    double seconds;
    json_t *baseline; /* From the clean run only: what later trials must be told. */
} TrialResult;

/* Findings with one cause, shown by their shortest schedule. */
struct violation {
    struct finding *finding;
    struct trial_result *trial; /* The confirming replay, or the first sighting if none recurred. */
    bool reproduced;
    unsigned trials;      /* How many trials showed this cause. */
    unsigned first_trial; /* How many trials had run when it first showed. */
    unsigned shown_trial; /* The same for the one that `trial` comes from. */
    char *replay;         /* The whole command line, quoted for a shell. */
};

/* The little that is kept of every trial. */
struct trial_summary {
    char *schedule;
    enum verdict verdict;
    bool reached;
    bool dropped; /* It failed only while the clock took long strides. */
    char *rank;   /* Sorts as text into the order of the search, across shards too. */
    int64_t attempts, duplicate_attempts, duplicate_effects, lost; /* Over all delivery checks. */
    int64_t oldest_pending_us;
    char *problem; /* Its first finding or reason, or NULL. */
    char *story;   /* See digest.h; or NULL. */
    double seconds;
};

/* What a search knows beside its trials, before any verdict is drawn. Those of shards add up to
 * that of one whole search. */
struct share {
    char *plan;                 /* The scenario and the options. Only equal plans merge. */
    bool partial;               /* Other shards try the rest. Only then is the share stored. */
    bool stopped;               /* By an error or a signal. */
    bool explored;              /* The clean run passed, so that faults were offered. */
    int64_t left;               /* Schedules that were known when the budget ran out. */
    unsigned repeats, pruned;   /* Steps and faults that were left out beyond depth 1. */
    GPtrArray *reasons, *notes; /* char: those that hold whatever other shards find. */
    GPtrArray *offered;         /* char: the clean run's schedules, those of other shards too. */
};

typedef struct scenario_result {
    char *name;
    char *file;
    enum verdict verdict;
    GPtrArray *reasons;         /* char: why it is inconclusive, or failed without a violation. */
    GPtrArray *notes;           /* char */
    char *expected_violation;   /* The kind that the scenario expects to be found, or NULL. */
    struct trial_result *clean; /* NULL only if the clean run never ended. */
    GPtrArray *windows;         /* char: the names of the clean run's windows that were tried. */
    GPtrArray *unreached;       /* char: schedules whose window never came. */
    GPtrArray *trials;          /* struct trial_summary, the clean run first. */
    GPtrArray *counts;          /* struct counts, summed over the trials. */
    GPtrArray *cases;           /* struct case_result: the worst of each over the trials. */
    GPtrArray *violations;      /* struct violation */
    unsigned depth_completed;
    int64_t oldest_pending_us; /* The peak over the trials. */
    double seconds;
    struct share *share; /* Never NULL. */
} ScenarioResult;

enum { REPORT_FORMAT = 1, MAX_SHARDS = 10000 };

typedef struct run_result {
    unsigned format;
    unsigned shard, shards; /* As in `--shard I/N`. A whole run has no shards. */
    GPtrArray *scenarios;   /* struct scenario_result */
} RunResult;

/* Takes `message`; copies the rest. */
struct finding *finding_new(const char *check, enum violation_kind kind, const char *subject,
                            char *message);
struct finding *finding_copy(const struct finding *finding);
void finding_free(struct finding *finding);

struct trial_result *trial_result_new(const char *schedule);
void trial_result_free(struct trial_result *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrialResult, trial_result_free)
enum verdict trial_result_verdict(const struct trial_result *trial);

struct scenario_result *scenario_result_new(const char *name, const char *file);
void scenario_result_free(struct scenario_result *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScenarioResult, scenario_result_free)

/* For what went wrong outside the search: the result is no pass, whatever is merged with it. */
void scenario_result_doubt(struct scenario_result *scenario, const char *reason);

struct run_result *run_result_new(void);
void run_result_free(struct run_result *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunResult, run_result_free)
enum verdict run_result_verdict(const struct run_result *run);

/* Adds a line to an array of reasons or notes, unless it is there already. */
void lines_add(GPtrArray *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes `lines` a copy of `model`. */
void lines_replace(GPtrArray *lines, const GPtrArray *model);

/* The command that runs one schedule again, quoted for a shell. */
char *replay_line(const char *file, const char *schedule);
