#include "consumer/handler.h"

#include "base/error.h"

static bool notify_student(PGconn *db, const struct message *message, GError **error)
{
    return db_run(db,
                  "INSERT INTO notifications (plan_id, student, title)"
                  " SELECT * FROM json_to_record($1) AS (plan_id uuid, student text, title text)",
                  PARAMS(message->payload), error);
}

static bool log_activity(PGconn *db, const struct message *message, GError **error)
{
    return db_run(db,
                  "INSERT INTO activity (plan_id, teacher)"
                  " SELECT * FROM json_to_record($1) AS (plan_id uuid, teacher text)",
                  PARAMS(message->payload), error);
}

static const struct handler handlers[] = {{"notify", notify_student}, {"activity", log_activity}};

const struct handler *handler_named(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        if (g_str_equal(name, handlers[i].name))
            return &handlers[i];
    g_set_error(error, PRACTICE_ERROR, ERROR_USAGE, "CONSUMER_HANDLER must be notify or activity");
    return NULL;
}
