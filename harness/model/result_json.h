/* Results as JSON, without loss: between lanes and the runner, and inside report.json. */
#pragma once

#include "model/result.h"

json_t *trial_result_to_json(const struct trial_result *trial);
struct trial_result *trial_result_from_json(const json_t *json, GError **error);
