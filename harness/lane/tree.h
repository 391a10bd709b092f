/* The tree is every thread that descends from this process, and whose party each is. It can tell
 * when they all sleep, and can signal a party whole, wrappers and daemons included. */
#pragma once

#include "model/common.h"

#include <sys/types.h>

#define PARTY_VARIABLE "CRASHWINDOW_PARTY" /* Identifies a process whose parents have all gone. */

enum role { ROLE_SERVICE, ROLE_SERVER, ROLE_COMMAND };

/* A command that we started, and all that it starts. */
struct party {
    char *name;
    enum role role;
    char *log; /* The file that takes its output. */
    pid_t pid; /* Of its first process, which leads its process group. It stays after the exit. */
    bool exited;
    int status; /* Of that process, as from waitpid. */
    unsigned threads;
    bool starting;  /* A server that boots while a trial goes on. Quiet does not wait for it. */
    pid_t nursery;  /* 0 if it has none. */
    int nursery_fd; /* 0 if none was asked for. */
    ino_t hearing_program; /* The last one found to follow the clock. */
};

struct thread {
    pid_t tid;
    struct party *party;
    bool leader;   /* Its id is its process's. */
    bool resident; /* A server's own, as opposed to one that serves a connection. */
    bool nursery;  /* It is not counted among its party's threads, or killed with them. */
    int stat_fd;
    char schedstat[64];
    ino_t examined_program;
    bool go;                /* Of a Go program that has the clock. */
    int64_t go_deadline_us; /* Of its wait at the last quiet moment, or 0. */
    int64_t go_offset_ns;   /* The clock's, when its wait was last known to be up to date. */
};

struct tree {
    GPtrArray *threads; /* struct thread */
    GHashTable *by_tid;
    GPtrArray *parties;
    struct party strays; /* Adopted processes that no party is known for. */
    struct party *dying; /* While it is being killed, such orphans are taken for its own. */
    int loadavg_fd;

    pid_t scanned_to;      /* Ids up to this one need no further look. */
    GHashTable *strangers; /* Later ids that are not ours. */
    pid_t ageing_to;       /* The last id at `ageing_since_us`. */
    int64_t ageing_since_us;
};

bool tree_open(struct tree *tree, GError **error);
void tree_close(struct tree *tree); /* Kills all that is left. */

/* The party has just been started, as `pid`. It must stay valid until it is forgotten. */
void tree_adopt(struct tree *tree, struct party *party, pid_t pid);
void tree_forget(struct tree *tree, struct party *party);

/* Finds new threads, and collects the exits. */
void tree_refresh(struct tree *tree);

/* True if every thread sleeps, and none has run since the look began. If no traffic came in that
 * time either, none is on its way.
 *
 * A thread that last ran on our core cannot have run while we had it. For any other, the kernel's
 * account of its running must be the same as in the look before. */
struct look {
    long switches;
    int core;
};
struct look tree_begin_look(void);
bool tree_slept_through(struct tree *tree, struct look look);

/* The name of the service or command that was last found awake. */
const char *tree_last_awake(const struct tree *tree);

void tree_signal(struct tree *tree, struct party *party, int signal_number);

/* SIGKILL until nothing of the party is left. */
void tree_kill(struct tree *tree, struct party *party);

/* SIGTERM to each process of a server that serves a connection, until none is left. */
void tree_dismiss_guests(struct tree *tree, struct party *party);
unsigned tree_count_guests(const struct tree *tree, const struct party *party);
void tree_mark_residents(struct tree *tree, const struct party *party);

bool tree_has_user(const struct tree *tree, uid_t user);

/* The processor time of this process, the living threads, and the children that those have reaped.
 */
int64_t tree_cpu_us(const struct tree *tree);
