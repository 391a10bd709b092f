/* Child processes that cannot outlive the test. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* PostgreSQL refuses to run as root, so under root `unprivileged` means the user nobody. */
GPid process_start(const char *const *command, bool unprivileged);
/* Returns the exit status. `output` gets standard output, then standard error. */
int process_run(const char *const *command, bool unprivileged, char **output);
/* Returns the exit status, or 128 plus the signal that ended it. Signal 0 only waits. */
int process_end(GPid process, int signal);
void process_end_all(void);

/* A folder that unprivileged processes can write to. */
char *process_make_folder(void);
/* A loopback port that stays ours, even while the process that listens on it is dead. */
int process_reserve_port(void);
bool process_listens(int port);
