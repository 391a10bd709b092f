/* The tables that report.html shows: arrays of html/data.d.ts's Table. */
#pragma once

#include "model/result.h"

json_t *html_scenario_tables(const struct scenario_result *scenario);
json_t *html_violation_tables(const struct violation *violation);
