#include "api/problem.h"

#include "base/json.h"

static const struct kind {
    unsigned status;
    const char *type;
    const char *title;
    const char *header;
    const char *header_value;
} kinds[] = {
    [ERROR_UNAVAILABLE] = {503, "unavailable", "No result", "Retry-After", "1"},
    [ERROR_OUTCOME_UNKNOWN] = {503, "outcome-unknown", "The plan may be saved", "Retry-After", "1"},
    [ERROR_BAD_DATA] = {500, "internal", "Internal error", NULL, NULL},
    [ERROR_USAGE] = {500, "internal", "Internal error", NULL, NULL},
    [ERROR_NOT_FOUND] = {404, "not-found", "No such path", NULL, NULL},
    [ERROR_WRONG_METHOD] = {405, "wrong-method", "Method not allowed", NULL, NULL},
    [ERROR_BAD_TOKEN] = {401, "bad-token", "Not authenticated", "WWW-Authenticate", "Bearer"},
    [ERROR_MISSING_KEY] = {400, "missing-key", "No idempotency key", NULL, NULL},
    [ERROR_INVALID_KEY] = {400, "invalid-key", "Invalid idempotency key", NULL, NULL},
    [ERROR_KEY_CONFLICT] = {409, "key-conflict", "Key used for other content", NULL, NULL},
    [ERROR_TOO_LARGE] = {413, "too-large", "Body too large", NULL, NULL},
    [ERROR_TOO_DEEP] = {400, "too-deep", "Body nested too deeply", NULL, NULL},
    [ERROR_MALFORMED_JSON] = {400, "malformed-json", "Body is not JSON", NULL, NULL},
    [ERROR_DUPLICATE_MEMBER] = {400, "duplicate-member", "Duplicate JSON member", NULL, NULL},
    [ERROR_UNSAFE_NUMBER] = {400, "unsafe-number", "Number out of range", NULL, NULL},
    [ERROR_INVALID_PLAN] = {422, "invalid-plan", "Invalid plan", NULL, NULL},
    [ERROR_UNKNOWN_EXERCISE] = {422, "unknown-exercise", "Exercise not in catalog", NULL, NULL},
    [ERROR_STALE_CATALOG] = {422, "stale-catalog", "Catalog revision not on offer", NULL, NULL},
};

struct response problem(enum error_code code, const char *detail)
{
    const struct kind *kind = &kinds[code];
    if (kind->status >= 500) {
        report("%s", detail); /* The cause is the operator's business, not the client's. */
        detail = "send the same request again, with the same key";
    }
    g_autofree char *valid_detail = g_utf8_make_valid(detail, -1);
    char *body =
        json_to_text(json_pack("{s:s+, s:s, s:i, s:s}", "type", "/problems/", kind->type, "title",
                               kind->title, "status", (int)kind->status, "detail", valid_detail));
    return (struct response){kind->status, "application/problem+json", body, kind->header,
                             kind->header_value};
}
