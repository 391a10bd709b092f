/* A lesson is one file in scenarios/lessons/, named NUMBER-NAME.lesson. It holds prose, and points
 * at a flaw to start from, the reference's file that solves it, and scenarios. docs/lessons.md has
 * its keys. Paths are below the home's share/. */
#pragma once

#include "scenario/node.h"

struct question {
    const char *ask, *why;
    const struct node *choices;
    unsigned answer;
    const char *scenario; /* If NULL, there is nothing to watch, and the next three are NULL too. */
    const char *schedule;
    const char *program; /* Takes the place of a flaw's own; may be NULL. */
    const char *finds;   /* The kind of violation that `why` speaks of; NULL for none. */
};

/* One of the scenarios that grade the learner's work. */
struct test {
    const char *name, *scenario;
    const char *faults; /* If NULL, the scenario's own. */
};

typedef struct lesson {
    unsigned number;
    char *path, *name;
    const char *title, *story, *task, *reasoning, *contract;
    const char *service; /* The one that the learner's work stands in for. */
    const char *starter, *solution;
    const char *file;    /* The base name of both, and of the learner's own. */
    const char *defines; /* The function of a C file; NULL for SQL. */
    const char *starter_finds;
    GPtrArray *questions; /* struct question */
    GPtrArray *tests;     /* struct test */
    const struct node *hints;
    struct node *root; /* Owns the texts. */
} Lesson;

/* All of them, in order. */
GPtrArray *lessons_load(GError **error);

/* By number or name. */
const struct lesson *lessons_find(const GPtrArray *lessons, const char *word, GError **error);
