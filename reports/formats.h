/* A format renders a whole run as the text of one file. */
#pragma once

#include "model/result.h"

char *json_report(const struct run_result *run);
char *junit_report(const struct run_result *run);
char *markdown_report(const struct run_result *run);
char *html_report(const struct run_result *run);
