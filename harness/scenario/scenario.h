/* A scenario as read from its YAML file and checked: every name in it resolves.
 * Optional strings are NULL when absent; arrays always exist. Paths are absolute. */
#pragma once

#include "model/result.h"

/* A member of an ordered mapping of strings: a setting, a header, a variable. */
struct pair {
    char *name;
    char *value;
};

/* The first version whose table counters are exact once a backend exits. */
enum { POSTGRES_OLDEST = 15 };

struct topic_spec {
    char *name;
    unsigned partitions; /* 0 if only the workload names it. */
};

/* `postgres:` or a broker. PostgreSQL always runs, since checks are SQL, and is the first. */
struct server_spec {
    char *name;
    GPtrArray *settings;     /* struct pair */
    GPtrArray *schema_files; /* char; a folder stands for its *.sql files, in order of name. */
    GPtrArray *topics;       /* struct topic_spec; Kafka's. */
    unsigned version;        /* PostgreSQL's major version; 0 for any. */
    char *database;          /* Never NULL for PostgreSQL. */
    char *migrate;
    char *setup;
};

struct sink_spec {
    char *name;
    char *dedupe; /* The header whose repeats are attempts, not effects. */
    int64_t delay_us;
    /* struct sink_answer, never empty: the nth call gets the nth, and the last one repeats. */
    GPtrArray *answers;
};

struct sink_answer {
    int status;
    char *body;
    const char *content_type;
    /* If set, this answer is for calls whose body contains it, and takes no turn in the list. */
    char *when;
};

struct service_spec {
    char *name;
    char *run;
    char *cwd; /* Never NULL. */
    bool http;
    unsigned replicas;
    bool restart;
    GPtrArray *file_env; /* struct pair, from its own `env_file`; a later one wins. */
    GPtrArray *env;      /* struct pair */
    char *ready_http;    /* A path that answers 2xx. */
    char *ready_log;     /* Text in its output. */
    char *ready_sql;     /* A query that returns a row whose first value is not false or null. */
    int64_t grace_us;    /* Between SIGTERM and SIGKILL. */
    int line;
};

enum retry {
    RETRY_DEFAULT, /* Retries, but gives up in the `abandon` variant. */
    RETRY_NEVER,
    RETRY_ALWAYS,
};

/* Where a value from an answer lands, which decides how it is written. */
enum landing { LANDING_TEXT, LANDING_URL, LANDING_HEADER, LANDING_JSON };

enum sign_scheme { SIGN_NONE, SIGN_STRIPE, SIGN_GITHUB, SIGN_STANDARD, SIGN_SCHEME_COUNT };

struct sign_spec {
    enum sign_scheme scheme;
    char *key; /* Bytes. */
    size_t key_size;
};

/* A line of a `messages` file. */
struct message_spec {
    const char *file; /* As written. The lines of one entry share this pointer. */
    int line;
    char *text;
    bool sampled; /* Otherwise it shares the windows of one that is. */
};

struct request_spec {
    char *name; /* By default the method and path: "POST /orders". */
    char *to;
    char *method;
    char *path;
    GPtrArray *headers; /* struct pair; has a Content-Type if `json` was given. */
    char *body;         /* From `json`, compact and in the order written, or `body`, verbatim. */
    enum landing body_landing;
    GArray *expect;   /* int; empty means any 2xx. */
    GArray *retry_on; /* int, with ranges such as 5xx spelt out, less what `expect` names. */
    enum retry retry;
    int64_t timeout_us;
    GPtrArray *receipt; /* char: members of the answer, nested ones with dots. */
    bool derived;       /* By an `idempotent` check, which alone judges its answers. */
    struct sign_spec sign;
    const struct message_spec *message; /* NULL unless it is one. */
};

struct publish_spec {
    char *to;
    char *topic;
    char *json;          /* The text of an object, which may have references to fill in. */
    GPtrArray *headers;  /* struct pair; NULL if none were given. */
    char *exchange, *id; /* RabbitMQ's. */
    char *key;           /* Kafka's. */
};

/* `messages` is read into one `request` (with RETRY_ALWAYS) or `publish` per line. */
enum entry_kind {
    ENTRY_REQUEST,
    ENTRY_PUBLISH,
    ENTRY_TOGETHER,
    ENTRY_SQL,
    ENTRY_RUN,
    ENTRY_ADVANCE,
    ENTRY_DOWN,
    ENTRY_UP,
    ENTRY_CHECK,
    ENTRY_KIND_COUNT,
};

struct entry {
    enum entry_kind kind;
    int line;
    struct request_spec request;
    struct publish_spec publish;
    const struct message_spec *message; /* NULL unless it is one. */
    GPtrArray *together;                /* struct entry: request, publish, sql or run. */
    char *text; /* The SQL, the command, or the name that goes down or up. */
    int64_t advance_us;
    GPtrArray *checks; /* struct check_spec, written in place as under `checks:`. */
};

enum check_kind {
    CHECK_IS,
    CHECK_NONE,
    CHECK_DELIVERY,
    CHECK_SAME_AS_CLEAN,
    CHECK_RUN,
    CHECK_OUTCOME,
    CHECK_IDEMPOTENT,
    CHECK_KIND_COUNT,
};

enum promise { PROMISE_EFFECTIVELY_ONCE, PROMISE_AT_LEAST_ONCE, PROMISE_AT_MOST_ONCE };

struct delivery_spec {
    char *expected;
    char *attempts; /* If NULL, each effect is one attempt. */
    char *effects;
    enum promise promise;
    bool ordered;
};

struct check_spec {
    char *name; /* Unique in the scenario, midway checks included. */
    enum check_kind kind;
    int line;
    char *text; /* The SQL or the command. */
    char *is;   /* CHECK_IS: the value as written; NULL for YAML's null. */
    struct delivery_spec delivery;
    struct idempotent_spec *idempotent;
    GPtrArray
        *ignore; /* CHECK_OUTCOME: char, patterns. Its `text` is NULL to compare everything. */
};

typedef struct scenario {
    char *file;   /* As the user named it, for messages and replay commands. */
    char *folder; /* Absolute. */
    char *name;
    char *build;
    int build_line;
    GPtrArray *file_env; /* struct pair, from the top level's `env_file`; a later one wins. */
    GPtrArray *quoted;   /* char: the requests whose answers later entries take values from. */
    GPtrArray *scalars;  /* struct pair: each value in the file, under its key. */
    GPtrArray *servers;  /* struct server_spec */
    GPtrArray *sinks;    /* struct sink_spec */
    GPtrArray *services; /* struct service_spec */
    GPtrArray *workload; /* struct entry */
    GPtrArray *checks;   /* struct check_spec */
    const struct check_spec *outcome; /* That one of them, or NULL. */
    bool sampled;                     /* Some messages are not. */
    char *pending;
    int pending_line;
    char *parked;
    int parked_line;
    fault_set faults;
    unsigned depth;
    bool expects_violation;
    enum violation_kind expected_violation;
    int64_t recover_within_us, settle_within_us, max_delay_us, outage_us;
    GArray *owned; /* All that the members point to, for scenario_free(). */
} Scenario;

/* Errors read `FILE:LINE: what is wrong; what was expected`. */
struct scenario *scenario_load(const char *file, GError **error);
/* The same, as if `file` held `text`. */
struct scenario *scenario_parse(const char *text, const char *file, GError **error);
void scenario_free(struct scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)

/* Makes its secrets, and those in the environment, the ones that model/secrets.h hides. */
void scenario_note_secrets(const struct scenario *scenario);

/* Its name, and where in its file a message is. */
char *request_text(const struct request_spec *request);

/* NULL if there is none. */
const struct service_spec *scenario_service(const struct scenario *scenario, const char *name);

/* What the names of services and sinks are made of, and those that they cannot have. */
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"
bool name_is_reserved(const char *name);
bool broker_is_known(const char *name, GError **error);

/* Reads "250ms", "30s", "5m", "1h30m", "2d". */
bool duration_parse(const char *text, int64_t *duration_us, GError **error);

/* Replaces each `${NAME.url}`, `.host` and `.port`, and leaves all other text,
 * such as `${HOME}`, to the shell. The loader has checked the names in commands, variables, paths,
 * headers and bodies. `resolve` returns a new string. */
typedef char *(*address_resolver)(const char *name, const char *part, void *context);
char *scenario_expand(const char *text, address_resolver resolve, void *context);

/* Whether some entry takes a value from the answer to a request of this name. */
bool scenario_quotes(const struct scenario *scenario, const char *name);

struct sources {
    address_resolver address;
    const char *(*answer)(const char *request, void *context); /* Its body, or NULL. */
    void *context;
};

/* For a part of a request or publish: replaces addresses, values from answers, and `$${`. */
char *scenario_fill(const struct scenario *scenario, const char *text, enum landing landing,
                    const struct sources *sources, GError **error);

/* The members of a JSON object. One that Jansson would print otherwise than it was written, such as
 * 10.50 or a 30-digit number, is a string of its text, so that its field in a stream is exact. */
json_t *publish_fields(const char *text, GError **error);
