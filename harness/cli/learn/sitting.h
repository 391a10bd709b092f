/* A sitting is one call of `crashwindow learn`. Nothing is remembered from one to the next, so any
 * can be repeated, and each ends with the command that comes after it. */
#pragma once

#include "cli/learn/lesson.h"
#include "model/result.h"

struct sitting {
    const GPtrArray *lessons;
    const struct lesson *lesson; /* Of this folder, for the actions that need one. */
    char **operands;             /* Those after the action; never NULL. */
    const char *run;             /* The command that stands in for the file, or NULL. */
    unsigned jobs;
};

typedef enum verdict action(const struct sitting *sitting, GError **error);

action learn_list, learn_start, learn_story, learn_task, learn_hint, learn_solution, learn_contract;
action learn_predict, learn_watch;
action learn_check, learn_replay;

/* Prints a command to type, `crashwindow learn ...`, and what it is for. */
void suggest_step(const char *purpose, const char *format, ...) G_GNUC_PRINTF(2, 3);
