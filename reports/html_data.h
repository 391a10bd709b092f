/* What report.html's script draws, as JSON that can stand inside a <script> element. Its shape is
 * html/data.d.ts. */
#pragma once

#include "model/result.h"

void html_append_data(GString *html, const struct run_result *run);
