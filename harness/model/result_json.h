/* Results as JSON, without loss: between lanes and the runner, and as report.json. */
#pragma once

#include "model/record.h"
#include "model/result.h"

extern const struct field run_result_fields[], scenario_result_fields[], trial_fields[],
    history_fields[], counts_fields[];

json_t *trial_result_to_json(const struct trial_result *trial);
struct trial_result *trial_result_from_json(const json_t *json, GError **error);

/* The same with the history as text, since a long one's tree takes tens of megabytes. */
json_t *trial_result_pack(const struct trial_result *trial);
struct trial_result *trial_result_unpack(const json_t *packed, GError **error);
