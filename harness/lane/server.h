/* A lane's private server. It listens on a Unix socket in its own folder only; services reach it
 * through a route. Each kind is one row, found by its name in the scenario. */
#pragma once

#include "lane/process.h"
#include "scenario/scenario.h"
#include "wire/decoder.h"

struct backlog {
    size_t messages;    /* Subscribed, and undelivered or unacknowledged. */
    bool may_hide_more; /* It holds data that could be a queue. */
};

struct server {
    const struct server_kind *kind;
    const struct server_spec *spec;
    struct lane *lane;
    struct party party;
    char *folder;
    char *socket;
    unsigned absences; /* It is down while any of these has not been ended. */
    bool needs_cold_reset;
};

struct server_kind {
    const char *name;
    size_t size; /* Of its own struct, which begins with a struct server. */
    const struct protocol *protocol;
    const char *socket_name;
    const char *url_format; /* Takes the port, and may take the database. */
    const char *url_variable;
    const char *database_variable; /* If it has named databases. */
    const char *const *variables;  /* Further names and formats, in turn; NULL ends them. */
    const char *help_format;       /* A shell command that connects; as `url_format`. */

    bool (*create)(struct server *server, GError **error); /* Its files, as new. */
    bool (*launch)(struct server *server, GError **error);
    bool (*connect)(struct server *server); /* False until it is ready. */
    void (*disconnect)(struct server *server);
    void (*destroy)(struct server *server);

    bool (*save)(struct server *server,
                 GError **error);              /* The state that each trial starts from. */
    bool (*reset_warm)(struct server *server); /* False if only a cold reset will do. */
    bool (*reset_cold)(struct server *server, GError **error); /* Finds it dead, leaves it up. */

    /* Brokers only. `publish` returns the ledger row. */
    json_t *(*publish)(struct server *server, const char *topic, json_t *message, GError **error);
    /* The message of a ledger row again, as a producer that had lost its answer would send it. */
    bool (*republish)(struct server *server, json_t *row, GError **error);
    bool (*backlog)(struct server *server, struct backlog *backlog, GError **error);
};

extern const struct server_kind postgres_kind, redis_kind;

char *redis_find_program(GError **error);

struct server *server_open(struct lane *lane, const struct server_spec *spec, GError **error);
void server_close(struct server *server);

bool server_start(struct server *server, GError **error);
void server_kill(struct server *server);

/* No service may be connected. */
bool server_reset(struct server *server, bool cold, GError **error);

/* False, with its log in the error, if it has died although nobody killed it. */
bool server_survives(const struct server *server, GError **error);
