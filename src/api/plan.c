#include "api/plan.h"

#include "api/canonical.h"
#include "base/error.h"

#include <math.h>

enum { MAX_TEXT_BYTES = 255, MAX_EXERCISES = 100, MAX_MINUTES = 24 * 60 };

static bool check_text(const char *name, const char *text, GError **error)
{
    return (*text && strlen(text) <= MAX_TEXT_BYTES) ||
           fail(error, ERROR_INVALID_PLAN, "%s must have 1 to %d bytes", name, MAX_TEXT_BYTES);
}

/* Takes a double because 10, 10.0 and 1e1 are the same content. */
static bool check_count(const char *name, double count, gint64 maximum, GError **error)
{
    return (count >= 1 && count <= (double)maximum && count == floor(count)) ||
           fail(error, ERROR_INVALID_PLAN, "%s must be a whole number from 1 to %" G_GINT64_FORMAT,
                name, maximum);
}

static bool check_exercise(json_t *exercise, GError **error)
{
    json_error_t problem;
    const char *id;
    double minutes;
    if (json_unpack_ex(exercise, &problem, JSON_STRICT, "{s:s, s:F}", "id", &id, "minutes",
                       &minutes) != 0)
        return fail(error, ERROR_INVALID_PLAN, "an exercise is {id: text, minutes: number}: %s",
                    problem.text);
    return check_text("an exercise's id", id, error) &&
           check_count("minutes", minutes, MAX_MINUTES, error);
}

static bool check_exercises(json_t *exercises, GError **error)
{
    size_t count = json_array_size(exercises);
    if (count < 1 || count > MAX_EXERCISES)
        return fail(error, ERROR_INVALID_PLAN, "exercises must list 1 to %d", MAX_EXERCISES);
    for (size_t i = 0; i < count; i++)
        if (!check_exercise(json_array_get(exercises, i), error))
            return false;
    return true;
}

bool plan_read(struct plan *plan, json_t *document, const char *teacher, GError **error)
{
    json_error_t problem;
    json_t *exercises;
    double revision;
    if (json_unpack_ex(document, &problem, JSON_STRICT, "{s:s, s:s, s:F, s:o}", "student",
                       &plan->student, "title", &plan->title, "revision", &revision, "exercises",
                       &exercises) != 0)
        return fail(error, ERROR_INVALID_PLAN,
                    "a plan is {student: text, title: text, revision: number, exercises: list}: %s",
                    problem.text);
    if (!check_text("student", plan->student, error) || !check_text("title", plan->title, error) ||
        !check_count("revision", revision, MAX_SAFE_INTEGER, error) ||
        !check_exercises(exercises, error))
        return false;

    plan->teacher = teacher;
    plan->revision = (gint64)revision;
    plan->id = g_uuid_string_random();
    plan->exercises = canonical_form(exercises);
    plan->receipt = json_to_text(json_pack("{s:s, s:I, s:s}", "id", plan->id, "revision",
                                           (json_int_t)plan->revision, "teacher", teacher));
    plan->event = json_to_text(json_pack("{s:s, s:s, s:s, s:s}", "plan_id", plan->id, "teacher",
                                         teacher, "student", plan->student, "title", plan->title));
    return true;
}

bool plan_insert(PGconn *db, const struct plan *plan, GError **error)
{
    return db_run(db,
                  "INSERT INTO plans (id, teacher, student, title, revision, exercises)"
                  " VALUES ($1, $2, $3, $4, $5, $6)",
                  PARAMS(plan->id, plan->teacher, plan->student, plan->title,
                         NUMBER(plan->revision), plan->exercises),
                  error);
}

void plan_clear(struct plan *plan)
{
    g_free(plan->id);
    g_free(plan->exercises);
    g_free(plan->receipt);
    g_free(plan->event);
}
