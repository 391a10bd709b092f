/* The parts of a rig that last from trial to trial: servers, and replicas with their ports. */
#pragma once

#include "lane/postgres.h"
#include "trial/trial.h"
#include "wire/http.h"
#include "wire/points.h"
#include "wire/route.h"

enum replica_state {
    REPLICA_STOPPED,
    REPLICA_RUNNING,
    REPLICA_TERMINATING, /* It has been sent SIGTERM. */
    REPLICA_KILLED,      /* Nothing more of what it sent may pass. */
};

/* One copy of a service. Each has its own port to every peer, which is how traffic is told apart.
 */
struct replica {
    struct party party;
    struct rig *rig;
    const struct service_spec *spec; /* NULL for the client, whose traffic is not watched. */
    unsigned number;                 /* From 1 if the service has several replicas, else 0. */
    int port, port_claim;
    GPtrArray *routes;    /* struct route, one for each server. */
    GPtrArray *endpoints; /* struct endpoint */
    struct points *points;
    char **environment;
    char *command;

    /* These start afresh in each trial. */
    enum replica_state state;
    bool ready;
    bool took_step;
    unsigned freezes;

    GPtrArray *barred; /* char: peers that it cannot connect to. */
    unsigned crashes;  /* That no fault explains. */
    char *last_words;  /* Its last line of output before the last of those. */
    int64_t launched_us, longest_life_us;
    int64_t restart_delay_us, probe_delay_us;
    struct http_fetch *probe;
};

/* A replica's port to a sink or to an HTTP service. */
struct endpoint {
    struct replica *caller;
    const char *peer;
    int port;
    struct http_server *server;
};

struct rig {
    const struct scenario *scenario;
    struct lane *lane;
    GPtrArray *servers; /* struct server */
    struct postgres *postgres;
    GPtrArray *replicas; /* struct replica, without the client. */
    struct replica *client;
    struct tls_identity *identity;
    char *certificate;   /* Its file. */
    struct trial *trial; /* The one under way. */
    json_t *outcomes;    /* Of this lane's own clean runs. */
    char *deaf;          /* Why the clock cannot move, once that is known. */
    bool restless;       /* Something has not slept for a long time. */
};

/* NULL if the name is not of that kind. */
struct server *rig_server(const struct rig *rig, const char *name);
const struct sink_spec *rig_sink(const struct rig *rig, const char *name);

/* Prefixes the error with `FILE:LINE: `. Gives false. */
bool rig_locate(const struct rig *rig, int line, GError **error);

/* replica.c */
struct replica *replica_new(struct rig *rig, const struct service_spec *spec, unsigned number);
bool replica_open(struct replica *replica, GError **error);
void replica_free(struct replica *replica);
struct route *replica_route(const struct replica *replica, const char *peer); /* Or NULL. */
char *replica_expand(struct replica *replica, const char *text);              /* Its `${x.url}`. */
bool replica_admits(void *replica, uid_t user);                               /* To its ports. */
char *replica_address(const char *name, const char *part, void *replica);

/* Starts a shell command of the user's with the client's addresses, as `party`. */
bool rig_start_command(struct rig *rig, struct party *party, const char *command, GError **error);
