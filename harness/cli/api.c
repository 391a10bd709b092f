/* `crashwindow api`: a scenario whose one check is `idempotent`, from options. */
#include "cli/oneline.h"

#include "scenario/text_file.h"

enum { BODY_MAX_MIB = 1 };

static struct {
    char *path, *method, *json, *body, *effects, *profile, *key_header, *key_member, *other_content,
        *retention, *replicas;
    char **headers, **other_caller, **receipt, **unique, **skip;
    gboolean strict;
} given;

#define TEXT(name, member, help, value)                                                            \
    {name, 0, 0, G_OPTION_ARG_FILENAME, &given.member, help, value}
#define TEXTS(name, member, help, value)                                                           \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.member, help "; repeatable", value}

static const GOptionEntry options[] = {
    TEXT("path", path, "The sample request's path", "PATH"),
    TEXT("method", method, "Its method (default: POST)", "METHOD"),
    TEXTS("header", headers, "One of its headers", "'NAME: VALUE'"),
    TEXT("json", json, "Its body, as JSON; @FILE reads a file", "JSON"),
    TEXT("body", body, "Its body, as a form unless --header gives a Content-Type", "TEXT"),
    TEXT("effects", effects, "A query that counts what such requests have done", "SQL"),
    TEXT("profile", profile, "The contract: practice (default), ietf or stripe", "NAME"),
    TEXTS("other-caller", other_caller, "A header that makes it someone else's", "'NAME: VALUE'"),
    TEXT("other-content", other_content, "Another valid body (default: each member is changed)",
         "TEXT"),
    TEXT("key-header", key_header, "The header with the key (default: Idempotency-Key)", "NAME"),
    TEXT("key-member", key_member, "Or the member of the body that is the key", "MEMBER"),
    TEXT("retention", retention, "How long the API keeps a key, such as 24h", "TIME"),
    TEXTS("receipt", receipt, "A member that a replay must repeat (default: all)", "MEMBER"),
    TEXTS("unique", unique, "A member of the body that no two operations share", "MEMBER"),
    TEXTS("skip", skip, "A case to leave out", "CASE"),
    {"strict", 0, 0, G_OPTION_ARG_NONE, &given.strict, "Fail on what the profile only advises",
     NULL},
    TEXT("replicas", replicas, "How many copies of the API run (default: 2)", "N"),
    G_OPTION_ENTRY_NULL,
};

static void set_words(json_t *mapping, const char *key, char **words)
{
    if (!words)
        return;
    g_autofree char *joined = g_strjoinv(",", words);
    oneline_set_split(mapping, key, joined);
}

static bool set_body(json_t *mapping, const char *key, const char *text, GError **error)
{
    if (!text)
        return true;
    g_autofree char *body =
        *text == '@' ? text_file_read(text + 1, BODY_MAX_MIB, error) : g_strdup(text);
    oneline_set(mapping, key, body && *text == '@' ? g_strchomp(body) : body);
    return body != NULL;
}

static void default_type(json_t *headers, const char *type)
{
    for (void *at = json_object_iter(headers); at; at = json_object_iter_next(headers, at))
        if (g_ascii_strcasecmp(json_object_iter_key(at), "Content-Type") == 0)
            return;
    oneline_set(headers, "Content-Type", type);
}

static bool fill_request(json_t *request, GError **error)
{
    if (!given.path)
        return FAIL(error, "--path is missing: give the path of a sample request, such as /orders");
    if (given.json && given.body)
        return FAIL(error, "found both --json and --body; expected only one");
    oneline_set(request, "to", "api");
    oneline_set(request, "method", given.method);
    oneline_set(request, "path", given.path);
    if (!oneline_headers(request, given.headers, error))
        return false;
    if (given.json || given.body)
        default_type(oneline_section(request, "headers"),
                     given.json ? "application/json" : "application/x-www-form-urlencoded");
    set_words(request, "receipt", given.receipt);
    return set_body(request, "body", given.json ? given.json : given.body, error);
}

static bool fill_check(json_t *check, GError **error)
{
    if (!fill_request(oneline_section(check, "request"), error))
        return false;
    if (!given.effects)
        return FAIL(error, "--effects is missing: give a query such as "
                           "'SELECT count(*) FROM orders'");
    g_autoptr(json_t) other = json_object();
    if (!oneline_headers(other, given.other_caller, error)) {
        g_prefix_error(error, "--other-caller is written like ");
        return false;
    }
    oneline_set(check, "effects", given.effects);
    oneline_set(check, "profile", given.profile);
    oneline_set(check, "key_header", given.key_header);
    oneline_set(check, "key_member", given.key_member);
    if (given.other_caller)
        json_object_set(check, "other_caller", json_object_get(other, "headers"));
    set_words(check, "unique", given.unique);
    oneline_set(check, "retention", given.retention);
    set_words(check, "skip", given.skip);
    if (given.strict)
        json_object_set_new(check, "strict", json_true());
    return set_body(check, "other_content", given.other_content, error);
}

static enum verdict run(char **, GError **error)
{
    g_autoptr(json_t) scenario = oneline_scenario("api", error);
    if (!scenario)
        return VERDICT_INCONCLUSIVE;
    json_t *service = oneline_section(oneline_section(scenario, "services"), "api");
    json_object_set_new(service, "http", json_true());
    /* With one, a server that takes requests in turn would hide its races. */
    oneline_set_count(service, "replicas", given.replicas ? given.replicas : "2");
    json_t *check = oneline_section(oneline_section(scenario, "checks"), "contract");
    if (!fill_check(oneline_section(check, "idempotent"), error))
        return VERDICT_INCONCLUSIVE;
    return oneline_run(scenario, error);
}

const struct command api_command = {
    .name = "api",
    .operands = "",
    .summary = "Test an endpoint's idempotency keys, from one sample request",
    .details =
        "The API listens on $PORT, and finds its database in $DATABASE_URL.\n\n"
        "Example: crashwindow api --run 'node api.js' --schema schema.sql --path /orders \\\n"
        "  --json '{\"sku\": \"a1\"}' --effects 'SELECT count(*) FROM orders'\n",
    .options = options,
    .oneline = true,
    .run = run,
};
