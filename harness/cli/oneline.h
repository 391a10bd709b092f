/* A one-line command builds an ordinary scenario from its options, writes it to a file, and hands
 * that to `run`. Paths and commands in it mean what they meant in the current folder. */
#pragma once

#include "cli/command.h"

/* The options that say how to start the program under test. */
extern const GOptionEntry oneline_options[];

/* What those options give: a scenario called `name`, whose service `name` is `--run`. The caller
 * adds the workload, the checks and that service's other keys. */
json_t *oneline_scenario(const char *name, GError **error);

/* The mapping under `key`, made if it is missing. It belongs to `parent`. */
json_t *oneline_section(json_t *parent, const char *key);

/* Sets `key`, unless `text` is NULL. */
void oneline_set(json_t *mapping, const char *key, const char *text);
void oneline_set_list(json_t *mapping, const char *key, char **texts);
void oneline_set_split(json_t *mapping, const char *key, const char *commas);
void oneline_set_count(json_t *mapping, const char *key, const char *text);

/* Adds each `Name: value` of the option `--header` to the "headers" of `request`. */
bool oneline_headers(json_t *request, char **headers, GError **error);

/* Writes the scenario, to `--save` if that was given, and runs it with the options of `run`. */
enum verdict oneline_run(json_t *scenario, GError **error);
