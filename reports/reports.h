/* Draws results: as files in a folder, and on the terminal. Text that came from the user or their
 * programs stays text everywhere: it never carries control bytes or markup through. */
#pragma once

#include "model/result.h"

#include <stdio.h>

/* Creates `folder` if need be and replaces each report in it atomically. Other files stay. */
bool reports_write(const struct run_result *run, const char *folder, GError **error);

/* Reads the text of a report.json, of this release or an earlier one. `file` is for errors. */
struct run_result *report_parse(const char *file, const char *text, GError **error);

/* Holds no resources, so there is nothing to close. */
struct terminal {
    FILE *out;
    bool tty;
    bool colour;
    bool bar_shown;
    int64_t bar_drawn_us;
};

/* Colour is on only for a TTY, and only without NO_COLOR. */
struct terminal terminal_new(FILE *out);

/* A bar, on a TTY only. Call it as often as you like: it is redrawn 20 times a second at most. */
void terminal_progress(struct terminal *terminal, const char *name, unsigned done, unsigned total,
                       unsigned failures);

/* Removes the bar. The functions below do so themselves; call it before printing anything else. */
void terminal_clear(struct terminal *terminal);

/* The verdict, the story of each violation, and what was tried and counted. */
void terminal_scenario(struct terminal *terminal, const struct scenario_result *scenario);

/* The closing lines of a run. */
void terminal_run_summary(struct terminal *terminal, const struct run_result *run);

/* The clean run's steps, their windows for `faults`, and what a full run would take. */
void terminal_windows(struct terminal *terminal, const char *name, const struct trial_result *clean,
                      fault_set faults, unsigned estimated_trials, double estimated_seconds);

/* One trial in full: its timeline, logs, counts and verdict. */
void terminal_trial(struct terminal *terminal, const char *name, const struct trial_result *trial);
