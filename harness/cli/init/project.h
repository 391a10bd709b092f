/* A project is the user's folder, which `init` only reads. Paths are relative to it. */
#pragma once

#include "model/common.h"

/* A sign that a project works in some way. Members that are NULL do not matter. */
struct sign {
    const char *files;      /* A pattern for glob(3), with braces, that some file matches. */
    const char *contains;   /* A regular expression that one of those files matches. */
    const char *dependency; /* One for a whole name in package.json, go.mod and the like. */
};

/* The first file that shows the sign ("" if it names none), or NULL if the project does not. */
char *project_shows(const char *project, struct sign sign);

/* In order of version: V2 before V10. Names that are not a line of text are left out. */
GPtrArray *project_files(const char *project, const char *pattern);

/* Empty if the file is missing, or is not text. */
char *project_text(const char *project, const char *path);
