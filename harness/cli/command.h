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
    /* `operands` is NULL if there is none. An error decides the exit status, whatever the verdict.
     */
    enum verdict (*run)(char **operands, GError **error);
};

extern const struct command run_command, windows_command, replay_command, init_command,
    doctor_command, schema_command;

/* The help of `--faults`, which two commands share. */
#define FAULTS_HELP "Faults to try, such as kill,cut (default: the scenario's)"

/* Replaces `*faults` if `--faults` was given, as `text`. */
bool faults_option(const char *text, fault_set *faults, GError **error);
