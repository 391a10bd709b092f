/* A lane's private server. It listens on a Unix socket in its own folder only, or failing that on
 * loopback; services reach it through a route. Each kind is one row, found by its name in the
 * scenario. */
#pragma once

#include "lane/process.h"
#include "scenario/scenario.h"
#include "wire/decoder.h"

struct backlog {
    size_t messages;    /* Subscribed, and undelivered or unacknowledged. */
    bool may_hide_more; /* It holds data that could be a queue. */
};

/* Something that a server on real time will do by itself, such as ending a message's life. */
struct server_timer {
    int64_t left_us; /* 0 if there is none. */
    char what[160];  /* Completes "it would have": "expired a message in the queue a". */
};

/* A server's timer up to this long is waited for. */
#define SERVER_SHORT_TIMER_US (10 * SECOND_US)

/* For clients to join their groups, or to declare their queues. */
#define SERVER_JOINING_US (10 * SECOND_US)

struct server {
    const struct server_kind *kind;
    const struct server_spec *spec;
    struct lane *lane;
    struct party party;
    char *folder;
    char *socket; /* NULL if it listens on `port`. */
    int port, port_claim;
    void *shared;      /* For its decoders. */
    unsigned absences; /* It is down while any of these has not been ended. */
    bool needs_cold_reset;
    int64_t launched_us;

    /* trial/real_time.c; these start afresh in each trial. */
    struct server_timer timer; /* As last heard, at `timer_heard_us` of real time. */
    int64_t timer_heard_us, timer_waited_us, timer_outrun_us;
};

struct server_kind {
    const char *name;
    size_t size; /* Of its own struct, which begins with a struct server. */
    const struct protocol *protocol;
    /* It does not follow the lane's clock, and takes seconds to start. So only an outage restarts
     * it, and the trial goes on while it does. */
    bool real_time;
    const char *socket_name; /* NULL if it can only listen on a port. */
    const char *url_format;  /* Takes the port, and may take the database. */
    const char *url_variable;
    const char *database_variable; /* If it has named databases. */
    const char *const *variables;  /* Further names and formats, in turn; NULL ends them. */
    const char *help_format;       /* A shell command that connects; as `url_format`. */

    bool (*create)(struct server *server, GError **error); /* Its files, as new. */
    bool (*launch)(struct server *server, GError **error);
    bool (*connect)(struct server *server); /* False until it is ready. */
    void (*disconnect)(struct server *server);
    void (*destroy)(struct server *server);
    bool (*furnish)(struct server *server, GError **error); /* Optional: once, before `setup`. */

    bool (*save)(struct server *server,
                 GError **error);              /* The state that each trial starts from. */
    bool (*reset_warm)(struct server *server); /* False if only a cold reset will do. */
    /* Finds it dead, unless it is on real time, and leaves it up. */
    bool (*reset_cold)(struct server *server, GError **error);

    /* Brokers only. `publish` is given the text of a JSON object, and returns the ledger row.
     * If no queue took the message, the row's `dropped` says so. Both may fail with ERROR_REFUSED.
     */
    json_t *(*publish)(struct server *server, const struct publish_spec *to, const char *json,
                       GError **error);
    /* The message of a ledger row again, as a producer that had lost its answer would send it. */
    bool (*republish)(struct server *server, json_t *row, GError **error);
    bool (*backlog)(struct server *server, struct backlog *backlog, GError **error);
    /* Optional: whether the text is in something that `backlog` cannot see into. */
    bool (*stores)(struct server *server, const char *text);
    /* Optional, on real time: fills in its soonest timer. It is asked before each jump. */
    bool (*timer)(struct server *server, struct server_timer *timer, GError **error);
    /* Optional, on real time: before an outage, saves what a server that was older than the trial
     * would have saved long ago. */
    bool (*age)(struct server *server, GError **error);

    /* Optional: plays one of its timers that is due on the services' clock. Called when quiet.
     * False if there was none. */
    bool (*tend)(struct server *server, GError **error);
    int64_t (*longest_jump_us)(struct server *server);
    void (*mourn)(struct server *server, int route_port); /* The process on that route has died. */
    int64_t joining_us; /* Clients take up to this long after their start to be subscribed. */
};

extern const struct server_kind postgres_kind, redis_kind, rabbitmq_kind, kafka_kind;

char *redis_find_program(GError **error);
char *kafka_find_program(GError **error); /* The broker's jar. */
char *rabbitmq_find_program(GError **error);

struct server *server_open(struct lane *lane, const struct server_spec *spec, GError **error);
void server_close(struct server *server);

bool server_start(struct server *server, GError **error);
/* The same in two parts, for a caller with other things to do. While `party.starting` is set, call
 * the second now and then. */
bool server_begin_start(struct server *server, GError **error);
bool server_continue_start(struct server *server, GError **error);
void server_kill(struct server *server);
bool server_is_up(const struct server *server);

/* No service may be connected. */
bool server_reset(struct server *server, bool cold, GError **error);

/* False, with its log in the error, if it has died although nobody killed it. */
bool server_survives(const struct server *server, GError **error);
