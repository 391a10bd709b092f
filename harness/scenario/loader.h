/* A loader fills one scenario from its nodes. Each mapping is described by a table of keys, each
 * key has a reader, and the first mistake ends the load. The scenario owns all that is made for it.
 */
#pragma once

#include "scenario/node.h"
#include "scenario/scenario.h"

#include <stddef.h>

/* Which references a text may hold. */
enum scope {
    SCOPE_SETUP,   /* Addresses. */
    SCOPE_MESSAGE, /* Also values from answers; any other name is a mistake. */
    SCOPE_DATA,    /* The same, but other names are the data's own. */
    SCOPE_BATCH,   /* As SCOPE_MESSAGE, and members of each line of a file. */
};

struct loader {
    struct scenario *scenario;
    const char *key;      /* The key whose value is being read, for messages. */
    GHashTable *checks;   /* Each check's name, to its struct check_spec. */
    GPtrArray *templates; /* Texts whose references are checked at the end. */
    GHashTable *requests; /* Each request's name, to the first `entry_number` that has it. */
    enum scope scope;
    unsigned entry_number; /* Of the entry being read. Those that overlap share one. */
    unsigned entry_count;
    GError **error;
};

#define LOADER_FAIL(loader, node, ...) NODE_FAIL(node, (loader)->error, __VA_ARGS__)

/* Reads `node` into `member`, whose type is the reader's own. */
typedef bool reader(struct loader *loader, const struct node *node, void *member);

/* A table ends with a row of zeros. Keys are read in the table's order, not the file's. */
struct key {
    const char *name;
    reader *read;
    size_t offset;
    bool required;
};

#define AT(owner, member) .offset = offsetof(struct owner, member)
#define WHOLE .offset = 0 /* For a reader that fills several members of the owner. */

/* scenario.c: memory that lasts as long as the scenario. */
struct scenario *scenario_new(const char *file);
void *scenario_own(struct scenario *scenario, void *pointer, GDestroyNotify destroy);
char *scenario_text(struct scenario *scenario, const char *text);
GPtrArray *scenario_array(struct scenario *scenario);
/* A new, zeroed last member of `array`. */
void *scenario_append(struct scenario *scenario, GPtrArray *array, size_t size);

/* loader.c: shapes. A null stands for an empty mapping or list. */
void loader_set_expected(struct loader *loader, const struct node *node, const char *expected);
#define LOADER_EXPECTED(loader, node, expected) (loader_set_expected(loader, node, expected), false)
/* Reports `cause` at the node, and frees it. */
bool loader_blame(struct loader *loader, const struct node *node, GError *cause);
/* The position of the node's text among `words`, or -1 with an error. */
int loader_choose(struct loader *loader, const struct node *node, const char *const *words,
                  size_t count, const char *noun);
bool read_mapping(struct loader *loader, const struct node *node, const struct key *keys,
                  void *owner);
/* Refuses a mapping that has more than one of `keys`, which ends with NULL; or none, if needed. */
bool check_one_of(struct loader *loader, const struct node *node, const char *const *keys,
                  bool needed);
/* A list, or a single item without its brackets. */
bool read_each(struct loader *loader, const struct node *node, reader *read, void *member);
/* A mapping whose keys are the user's own names. */
typedef bool named_reader(struct loader *loader, const struct node *name, const struct node *node,
                          void *member);
bool read_named(struct loader *loader, const struct node *node, named_reader *read, void *member);

/* values.c: into a char *, unless it says otherwise. */
reader read_nothing;  /* For a key that is read elsewhere. */
reader read_string;   /* Any scalar but a null. */
reader read_text;     /* Not blank. */
reader read_line;     /* Not blank, and without control characters. */
reader read_template; /* Text that may hold addresses. */
reader read_json;
reader read_file; /* The absolute path of something that exists. */
reader read_folder;
reader read_boolean;  /* bool */
reader read_duration; /* int64_t */
reader read_period;   /* int64_t: a duration above zero. */
bool read_count(struct loader *loader, const struct node *node, unsigned max, unsigned *count);
bool has_control_character(const char *text);
void pairs_add(struct loader *loader, GPtrArray *pairs, const char *name, const char *value);

/* names.c: the namespace of servers, sinks and services. */
enum role {
    ROLE_SERVER = 1 << 0,
    ROLE_BROKER = 1 << 1, /* Also a server. */
    ROLE_SINK = 1 << 2,
    ROLE_HTTP_SERVICE = 1 << 3,
    ROLE_WORKER = 1 << 4, /* A service without `http: true`. */
    ROLE_ANY = (1 << 5) - 1,
};
bool name_has_role(const struct scenario *scenario, const char *name, unsigned roles);
bool read_new_name(struct loader *loader, const struct node *node, char **name);
/* Refuses `name`, written at `node`, unless it has one of `roles`. */
bool check_name(struct loader *loader, const struct node *node, const char *name, unsigned roles,
                const char *noun);

/* templates.c */
void note_references(struct loader *loader, const struct node *node, const char *text);
void note_request(struct loader *loader, const char *name);
bool check_templates(struct loader *loader);
void template_free(void *noted);

/* http.c */
reader read_http_path;   /* char *, percent-encoded. */
reader read_method;      /* char * */
reader read_header_name; /* char * */
reader read_headers;     /* GPtrArray * of struct pair */
reader read_status;      /* int */
reader read_statuses;    /* GArray * of int */
void statuses_add_class(GArray *statuses, int hundreds);

/* The sections, each into its GPtrArray *. */
reader read_postgres, read_broker_section, read_sinks, read_services, read_workload, read_checks;
reader read_idempotent; /* struct idempotent_spec * */
reader read_env_files;  /* GPtrArray * of struct pair */
struct server_spec *server_add(struct scenario *scenario, const char *name);

/* request.c and publish.c */
void request_init(struct scenario *scenario, struct request_spec *request);
reader read_request; /* struct request_spec */
/* The request that each line of `messages` is sent as, still without a body. */
bool read_webhook(struct loader *loader, const struct node *node, struct request_spec *request);
reader read_kafka;
/* The lane makes each topic of Kafka's that the workload names. */
bool note_topic(struct loader *loader, const struct node *node, const char *broker);
reader read_message_key;                                             /* struct publish_spec */
reader read_publish;                                                 /* struct publish_spec */
reader read_broker;                                                  /* char * */
reader read_fields, read_topic, read_exchange, read_message_headers; /* struct publish_spec */

/* workload.c and messages.c: into a GPtrArray of struct entry. */
struct entry *entry_add(struct loader *loader, const struct node *node, GPtrArray *entries,
                        enum entry_kind kind);
bool read_messages(struct loader *loader, const struct node *node, GPtrArray *entries);

/* secrets.c: fills the scenario's `scalars`. */
void gather_scalars(struct loader *loader, const char *key, const struct node *node);

/* filling.c: replaces each `${message.MEMBER}` with that member of `message`, which is JSON. */
char *fill_from_message(const char *text, const char *message, enum landing landing,
                        GError **error);

/* sample.c */
#define SAMPLE_ALL G_MAXUINT
reader read_sample; /* unsigned: messages of each shape, or SAMPLE_ALL. */
bool sample_messages(struct loader *loader, const struct node *node, const GPtrArray *messages,
                     unsigned per_shape);

/* signing.c */
reader read_sign; /* struct sign_spec */
