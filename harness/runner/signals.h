/* The runner takes SIGINT, SIGTERM, SIGHUP and SIGCHLD from a descriptor, when it is ready to. */
#pragma once

#include "model/common.h"

/* Blocks them. Returns the descriptor to poll, or -1. */
int signals_take_over(void);

/* Reads all that have come. False, with ERROR_INTERRUPTED, if one asks us to stop. */
bool signals_read(int fd, GError **error);
