/* Starts parties in a lane, on its clock, and reads their logs. */
#pragma once

#include "lane/lane.h"

/* Names the party and its log, which starts empty. */
void party_init(struct party *party, const struct lane *lane, const char *name, enum role role);
void party_clear(struct party *party, struct lane *lane); /* Kills what is left of it. */

struct launch {
    const char *const *argv;
    const char *folder;
    char **environment;
    bool as_server_user;
    bool from_nursery; /* Every start of this party is the same, and may be a copy of the first. */
};

/* Ours, without the variables that could lead a program to somebody's real server, and with the
 * clock. The caller frees it. */
char **process_environment(const struct lane *lane);
/* These take `environment`. The second only removes the variables that name servers. */
char **process_environment_from(const struct lane *lane, char **environment);
char **process_forget_servers(char **environment);

/* If a server makes this folder, it comes first on the PATH of services and commands. */
char *process_programs_folder(const struct lane *lane);

/* The number after `marker` in what the program prints for --version, or 0. */
unsigned process_version(const char *program, const char *marker);

bool party_start(struct party *party, struct lane *lane, const struct launch *launch,
                 GError **error);

/* Carries its traffic until it ends. If it fails, the error has the end of its log. */
bool party_await(struct party *party, struct lane *lane, GError **error);

/* "exited with status 1", "was killed by SIGSEGV" */
char *party_fate(const struct party *party);

void party_clear_log(const struct party *party);
char *party_log_tail(const struct party *party, unsigned max_lines); /* Valid UTF-8. */
bool party_log_contains(const struct party *party, const char *text);

/* Sets the error to the formatted text, followed by the party's last log lines. Gives false. */
bool party_blame(const struct party *party, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
