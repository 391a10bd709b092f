#include "api/save.h"

#include "api/catalog.h"
#include "api/outbox.h"
#include "base/point.h"

bool save_plan(PGconn *db, const struct intent *intent, const struct plan *plan, char **earlier,
               GError **error)
{
    /* The key comes first: a retry gets its receipt even if the catalog has moved on since. */
    if (!db_begin(db, error) || !idempotency_claim(db, intent, plan->receipt, earlier, error))
        return false;
    if (*earlier)
        return true;

    /* A refusal rolls the key back with the rest, so only successes are remembered. */
    if (!point("api/storage", error) || !plan_insert(db, plan, error) ||
        !outbox_append(db, plan->student, plan->event, error) ||
        !catalog_pin(db, plan->revision, plan->exercises, error))
        return false;
    return point("api/before-commit", error) && db_commit(db, error) &&
           point("api/after-commit", error);
}
