/* Wrong: the key is accepted and ignored, so every request is a new one. */
#include "api/idempotency.h"

bool idempotency_claim(G_GNUC_UNUSED PGconn *db, G_GNUC_UNUSED const struct intent *intent,
                       G_GNUC_UNUSED const char *receipt, G_GNUC_UNUSED char **earlier,
                       G_GNUC_UNUSED GError **error)
{
    return true;
}
