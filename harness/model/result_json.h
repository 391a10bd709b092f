/* Results as JSON, without loss: between lanes and the runner, and inside report.json. */
#pragma once

#include "model/result.h"

json_t *trial_result_to_json(const struct trial_result *trial);
struct trial_result *trial_result_from_json(const json_t *json, GError **error);

/* The parts that report.json also shows outside a trial. */
json_t *finding_to_json(const struct finding *finding);
json_t *counts_to_json(const struct counts *counts); /* Every number, without the check's name. */
json_t *trial_summary_to_json(const struct trial_summary *summary);
