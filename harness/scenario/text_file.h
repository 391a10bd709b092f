/* A text file is a regular file of bounded size that holds UTF-8. */
#pragma once

#include "model/common.h"

/* The text, without a byte-order mark. Errors start with `path`. */
char *text_file_read(const char *path, size_t max_mib, GError **error);

/* Fails rather than replace a file. */
bool text_file_create(const char *path, const char *text, GError **error);
