/* Wrong: shrugs off one statement's error, and then believes any COMMIT that raises none.
 * PostgreSQL answers that COMMIT with the tag ROLLBACK. */
#include "api/save.h"

#include "api/catalog.h"
#include "api/outbox.h"

bool save_plan(PGconn *db, const struct intent *intent, const struct plan *plan, char **earlier,
               GError **error)
{
    if (!db_begin(db, error) || !idempotency_claim(db, intent, plan->receipt, earlier, error))
        return false;
    if (*earlier)
        return true;
    if (!plan_insert(db, plan, error) || !catalog_pin(db, plan->revision, plan->exercises, error))
        return false;
    outbox_append(db, plan->student, plan->event, NULL); /* "A notification is not worth a 503." */
    return db_run(db, "COMMIT", NULL, error);
}
