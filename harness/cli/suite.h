/* A suite is the scenarios that a command line names, all loaded before anything starts. */
#pragma once

#include "scenario/scenario.h"

/* Returns struct scenario, at least one. A folder stands for the *.yaml and *.yml files below it,
 * in order of name, but not those in hidden folders or node_modules. */
GPtrArray *suite_load(char **paths, GError **error);
