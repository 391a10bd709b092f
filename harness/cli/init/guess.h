/* A guess is what a project's files suggest for its scenario. Strings are NULL where they suggest
 * nothing. */
#pragma once

#include "cli/init/project.h"

#define PYTHON ".venv/bin/python"

struct guessed_service {
    const char *name, *run;
    bool http;
};

/* From a variable of .env that holds an HTTP URL. */
struct guessed_sink {
    const char *name, *variable, *path;
};

typedef struct guess {
    const char *project;
    const char *build;
    GPtrArray *services; /* struct guessed_service; never empty. */
    GPtrArray *sinks;    /* struct guessed_sink */
    GPtrArray *schema;   /* char: files, or one folder. */
    const char *migrate;
    bool redis;
    const char *env_file;
    const char *env_file_mistake; /* Why there is no `env_file`, though there is a .env. */
    const char *pending, *parked;
    GPtrArray *owned;
} Guess;

/* `project` is absolute, and is borrowed. */
struct guess *guess_new(const char *project);
void guess_free(struct guess *guess);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guess, guess_free)

/* Takes memory that is to last as long as the guess, and returns it. */
void *guess_own(struct guess *guess, void *memory);

/* The wish, changed as far as is needed to make it a new name that a scenario allows. */
const char *guess_name(struct guess *guess, const char *wish);

void guess_programs(struct guess *guess);   /* programs.c */
void guess_migrations(struct guess *guess); /* migrations.c */
void guess_pending(struct guess *guess);    /* pending.c; needs the migrations. */

/* draft.c: the commented scenario. */
char *guess_draft(const struct guess *guess);
