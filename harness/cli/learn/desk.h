/* A desk is the learner's folder. It holds the one file to fix and a note of which lesson that is.
 * All that grades the work stays in the home, where no edit at the desk can reach it. */
#pragma once

#include "cli/learn/lesson.h"

/* The lesson that was set up in `folder`. */
const struct lesson *desk_lesson(const GPtrArray *lessons, const char *folder, GError **error);

/* Where a lesson goes by default: below this folder, or beside it if it is a desk itself. */
char *desk_default(const GPtrArray *lessons, const struct lesson *lesson);

/* Adds what is missing, and replaces nothing. `kept` says that the file to fix was there. */
bool desk_set_up(const GPtrArray *lessons, const struct lesson *lesson, const char *folder,
                 bool *kept, GError **error);

/* Builds the reference with this folder's file in the place of its own, and returns the command
 * that runs the lesson's service. The compiler's messages go to standard error. */
char *desk_build(const struct lesson *lesson, GError **error);
