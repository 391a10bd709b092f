/* A teacher is known by a bearer token, of which only the SHA-256 is stored. A fast hash is enough
 * for a long random token; it would not be for a password. */
#pragma once

#include "base/db.h"

/* The teacher that an Authorization header (or NULL) stands for. */
char *teacher_authenticate(PGconn *db, const char *authorization, GError **error);

/* Adds the teacher, or replaces the token. */
bool teacher_set_token(PGconn *db, const char *teacher, const char *token, GError **error);
