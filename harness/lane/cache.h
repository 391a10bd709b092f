/* What is slow to make, and the same in every run, is kept in the user's cache. */
#pragma once

#include "model/common.h"

/* The name changes with any of the files, and with `more`. NULL ends the files. */
char *cache_path(const char *kind, const char *const *files, const char *more);

/* `make` writes a file or folder at `draft`, which then appears at `path` whole or not at all. It
 * is not called while another lane fills the cache. Failing only costs time. */
void cache_fill(const char *path, bool (*make)(const char *draft, void *context), void *context);
