/* A command is one row of the table in main.c, and one file. */
#pragma once

#include "model/result.h"

struct command {
    const char *name;
    const char *operands; /* As in the help: "FILE SCHEDULE". */
    unsigned min_operands, max_operands;
    const char *summary;
    const char *details;
    const GOptionEntry *options; /* Or NULL. */
    bool oneline;                /* It also takes the options of oneline.h, and those of `run`. */
    bool hidden; /* It serves the build or the shell, so help, man page and completion skip it. */
    /* For completion, the words that may follow these operands. If NULL, file names may. */
    GPtrArray *(*suggest)(const GPtrArray *operands);
    /* `operands` is NULL if there is none. An error decides the exit status, whatever the verdict.
     */
    enum verdict (*run)(char **operands, GError **error);
};

extern const struct command run_command, windows_command, replay_command, report_command,
    init_command, doctor_command, schema_command, api_command;
extern const struct command consumer_command, demo_command, learn_command, manual_command,
    complete_command;

/* Ends with NULL. */
extern const struct command *const commands[];
const struct command *command_named(const char *name, GError **error);

/* GOptionEntry: all that it takes. The parser, the man page and completion all read these. */
GArray *command_options(const struct command *command);

/* Runs a command line, which starts with the command's name. */
enum verdict command_dispatch(char **arguments, GError **error);

/* For the help and the man page. */
#define PURPOSE                                                                                    \
    "Breaks a service at every crash window, and checks that nothing is lost or done twice."
#define EXIT_STATUSES "0 pass, 1 violation, 2 bad usage, scenario or set-up, 3 inconclusive"

/* The help of `--faults`, which two commands share. */
#define FAULTS_HELP "Faults to try, such as kill,cut (default: the scenario's)"

/* Replaces `*faults` if `--faults` was given, as `text`. */
bool faults_option(const char *text, fault_set *faults, GError **error);

/* Replaces `*count` if `text` is not NULL. `name` is for the error. */
bool count_option(const char *name, const char *text, unsigned most, unsigned *count,
                  GError **error);

#define DEFAULT_OUT "crashwindow-out"
#define OUT_HELP "Where the reports go (default: " DEFAULT_OUT ")"

#define JOBS_HELP "Trials at a time (default: one per core)"
bool jobs_option(const char *text, unsigned *jobs, GError **error);

/* A search's `on_progress`, whose context is a struct terminal. */
void show_progress(const struct scenario_result *so_far, unsigned remaining, unsigned failures,
                   void *terminal);
