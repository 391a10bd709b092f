/* The TCP connections that services hold, as the kernel lists them. It is how a program that
 * ignores the preloaded library is found going round the proxy. */
#pragma once

#include "lane/lane.h"

/* Notes the first connection to outside the lane in the shared page, as the library would have. */
void connections_find_stray(struct lane *lane);
