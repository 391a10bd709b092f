/* A plan is a checked request body with a fresh id, and all that a save writes about it. */
#pragma once

#include "base/db.h"
#include "base/json.h"

typedef struct plan {
    const char *teacher; /* These three are borrowed from plan_read's arguments. */
    const char *student;
    const char *title;
    gint64 revision; /* Of the catalog. */
    char *id;
    char *exercises; /* These three are JSON. */
    char *receipt;   /* What the teacher is told. */
    char *event;     /* What the consumers are told. */
} Plan;

bool plan_read(struct plan *plan, json_t *document, const char *teacher, GError **error);
bool plan_insert(PGconn *db, const struct plan *plan, GError **error);

void plan_clear(struct plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)
