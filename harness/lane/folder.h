/* Whole folders of a lane's own files. */
#pragma once

#include "model/common.h"

/* Makes `target` a copy of `source`, owners and times included. Only files whose size or time
 * differ are written, so putting a folder back costs what was changed. */
bool folder_mirror(const char *source, const char *target, GError **error);

/* Follows no link. A path that is not there is removed already. */
void folder_remove(const char *path);
