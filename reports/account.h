/* An account says in plain text what a scenario or a trial found. The terminal, junit.xml and
 * summary.md all show the same one. */
#pragma once

#include "reports/page.h"

/* How many of a scenario's violations are told in full, where room is short. */
enum { STORIES_MAX = 3 };

/* "mail: o1 was lost", as one clean line. */
char *finding_text(const struct finding *finding);

/* "4 windows, 5 trials, 0.40s" */
char *effort_text(const struct scenario_result *scenario);

/* The violation that the scenario expected and so passed by, or NULL. */
const struct violation *scenario_catch(const struct scenario_result *scenario);

/* One clean line on why the verdict is what it is. Empty for a plain pass. */
char *scenario_headline(const struct scenario_result *scenario);

void page_scenario(struct page *page, const struct scenario_result *scenario);

/* What the checks counted and found in one trial, closing with its verdict. */
void page_judgement(struct page *page, const char *name, const struct trial_result *trial);

struct run_tally {
    unsigned verdicts[VERDICT_COUNT];
    unsigned trials;
    double seconds;
};
struct run_tally run_tally(const struct run_result *run);

/* "3 scenarios: 2 passed, 1 failed; 120 trials in 4.1s" */
char *run_totals(const struct run_result *run);

/* "0.42s", "12.3s", "2m 5s" */
char *seconds_text(double seconds);
