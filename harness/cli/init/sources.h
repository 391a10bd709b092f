/* A project's own source files, read once. */
#pragma once

#include "model/common.h"

struct source {
    char *path, *text;
};

/* struct source, nearest first. Tests, libraries and build output are left out. */
GPtrArray *sources_read(const char *project);

struct hit {
    const struct source *source;
    char *text; /* The expression's first group that matched, or else all of the match. */
};

/* struct hit: every match in the files whose path matches `paths`. Both are regular expressions. */
GPtrArray *sources_search(const GPtrArray *sources, const char *paths, const char *expression);
