#include "api/routes.h"

#include "api/canonical.h"
#include "api/fingerprint.h"
#include "api/key.h"
#include "api/problem.h"
#include "api/save.h"
#include "api/teacher.h"
#include "base/error.h"

extern const char metrics_sql[];

static bool post_plans(PGconn *db, const struct request *request, struct response *response,
                       GError **error)
{
    g_autofree char *teacher = teacher_authenticate(db, request->authorization, error);
    if (!teacher)
        return false;
    g_autofree char *key = key_parse(request->idempotency_key, error);
    if (!key)
        return false;
    if (request->body->len > MAX_BODY_BYTES)
        return fail(error, ERROR_TOO_LARGE, "the body may have %d bytes", MAX_BODY_BYTES);
    g_autoptr(json_t) document = canonical_parse(request->body->str, request->body->len, error);
    g_auto(Plan) plan = {0};
    if (!document || !plan_read(&plan, document, teacher, error))
        return false;

    g_autofree char *fingerprint = fingerprint_of(request, document);
    const struct intent intent = {.teacher = teacher, .key = key, .fingerprint = fingerprint};
    g_autofree char *earlier = NULL;
    if (!save_plan(db, &intent, &plan, &earlier, error))
        return false;
    *response = (struct response){.status = 201,
                                  .content_type = "application/json",
                                  .body = g_strdup(earlier ? earlier : plan.receipt),
                                  .header = earlier ? "Idempotent-Replayed" : NULL,
                                  .header_value = "true"};
    return true;
}

static bool get_metrics(PGconn *db, G_GNUC_UNUSED const struct request *request,
                        struct response *response, GError **error)
{
    g_autoptr(PGresult) text = db_query(db, metrics_sql, NULL, error);
    if (text)
        *response = (struct response){.status = 200,
                                      .content_type = "text/plain; version=0.0.4",
                                      .body = g_strdup(PQgetvalue(text, 0, 0))};
    return text != NULL;
}

static const struct route {
    const char *method;
    const char *path;
    bool (*answer)(PGconn *, const struct request *, struct response *, GError **);
} routes[] = {{"POST", "/plans", post_plans}, {"GET", "/metrics", get_metrics}};

static struct response follow(const struct route *route, struct pool *pool,
                              const struct request *request)
{
    struct response response;
    if (!g_str_equal(request->method, route->method)) {
        response = problem(ERROR_WRONG_METHOD, "see the Allow header");
        response.header = "Allow";
        response.header_value = route->method;
        return response;
    }
    g_autoptr(GError) error = NULL;
    PGconn *db = pool_take(pool, &error);
    if (!db || !route->answer(db, request, &response, &error))
        response = problem(error->code, error->message);
    if (db)
        pool_return(pool, db);
    return response;
}

struct response routes_answer(struct pool *pool, const struct request *request)
{
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        if (g_str_equal(request->path, routes[i].path))
            return follow(&routes[i], pool, request);
    return problem(ERROR_NOT_FOUND, "the paths are /plans and /metrics");
}
