/* A guess is what a project's files suggest for its scenario. Strings are NULL where they suggest
 * nothing. */
#pragma once

#include "cli/init/project.h"
#include "cli/init/sources.h"

#define PYTHON ".venv/bin/python"
/* A Python file that can be imported, and a variable at its top that holds a new `class`. */
#define PYTHON_MODULE "^[\\w/]+\\.py$"
#define PYTHON_OBJECT(class) "^(\\w+)(?::.*)? = (?:\\w+\\.)?" class "\\("
#define PROCRASTINATE PYTHON " -m procrastinate -a {module}.{name}"

struct guessed_service {
    const char *name, *run;
    bool http;
};

struct guessed_variable {
    const char *name, *value;
};

typedef struct guess {
    const char *project;
    GPtrArray *sources; /* struct source */
    const char *build;
    GPtrArray *services; /* struct guessed_service; never empty. */
    GPtrArray *sinks;    /* char: names. */
    GPtrArray *env;      /* struct guessed_variable, for every service. */
    GPtrArray *schema;   /* char: files, or one folder. */
    const char *migrate;
    bool replicates; /* It reads the write-ahead log. */
    bool redis, rabbitmq;
    const char *env_file;
    const char *env_file_mistake; /* Why there is no `env_file`, though there is a .env. */
    const char *pending, *parked;
    const char *path, *expected, *effects; /* A request and its check: all or none. */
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

/* Adds a step to the build. */
void guess_build_step(struct guess *guess, const char *command);

/* The template with {file}, {module} and {name} from the first source that matches; or NULL.
 * {module} is the file as Python imports it, and {name} the expression's group. */
const char *guess_from_source(struct guess *guess, const char *paths, const char *expression,
                              const char *template);

/* Each is in the file of its name, and may need those before it. */
void guess_programs(struct guess *guess);
void guess_migrations(struct guess *guess);
void guess_pending(struct guess *guess);
void guess_environment(struct guess *guess);
void guess_workload(struct guess *guess);

/* draft.c: the commented scenario. */
char *guess_draft(const struct guess *guess);
