/* The home is the folder above this program's own. A build and an installation lay it out alike:
 * bin/ has the reference and its flaws, lib/ the reference as a library, and share/ has scenarios/
 * and src/. */
#pragma once

#include "model/common.h"

/* The real path of something in the home, which must exist. */
char *home_path(const char *relative, GError **error);

/* The same, below share/. */
char *home_shared(const char *relative, GError **error);
