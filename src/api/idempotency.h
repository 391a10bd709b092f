/* Idempotency keys. A key's row commits with the work that it stands for, so there is no "in
 * progress" state for a crash to strand. */
#pragma once

#include "base/db.h"

/* What a client means to happen once, however often it asks. */
struct intent {
    const char *teacher;
    const char *key;
    const char *fingerprint;
};

/* Stores the key with `receipt` in the open transaction. If the key is taken, sets `earlier` to its
 * receipt instead, or fails with ERROR_KEY_CONFLICT if it was used for other content. */
bool idempotency_claim(PGconn *db, const struct intent *intent, const char *receipt, char **earlier,
                       GError **error);
