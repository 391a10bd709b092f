#include "scenario/idempotent.h"

#include "scenario/loader.h"

#include <string.h>

#define DEFAULT_KEY "5f0c1b9e-7a34-4d62-9c1e-3b8a6d200000"

/* More than the cases use, so that two checks on one API never share a key. */
enum { KEYS_PER_CHECK = 1000 };

static struct pair *header_named(const GPtrArray *headers, const char *name)
{
    EACH (struct pair, header, headers)
        if (g_ascii_strcasecmp(header->name, name) == 0)
            return header;
    return NULL;
}

static bool read_sample_request(struct loader *loader, const struct node *node, void *member)
{
    struct idempotent_spec *spec = member;
    static const char *const client_keys[] = {"expect", "retry", "retry_on", "name", NULL};
    EACH (struct node, key, node->keys)
        if (g_strv_contains(client_keys, key->text))
            return LOADER_FAIL(loader, key, "request: each case sets its own \"%s\"; leave it out",
                               key->text);
    request_init(loader->scenario, &spec->request);
    if (!read_request(loader, node, &spec->request))
        return false;
    if (!node_get(node, "method"))
        spec->request.method = scenario_text(loader->scenario, "POST");
    content_init(&spec->content, loader->scenario, &spec->request);
    const char *body = spec->content.text;
    if (spec->content.root || spec->content.syntax != LANDING_JSON || !body || strstr(body, "${"))
        return true;
    json_error_t problem;
    g_autoptr(json_t) json =
        json_loads(body, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &problem);
    return json || LOADER_FAIL(loader, node, "request: the body is not JSON: %s", problem.text);
}

static bool read_profile(struct loader *loader, const struct node *node, void *member)
{
    int profile = loader_choose(loader, node, profile_names, PROFILE_COUNT, "profile");
    *(enum profile_name *)member = MAX(profile, 0);
    return profile >= 0;
}

static bool take_key_from(struct loader *loader, const struct node *node, struct content *content,
                          const char *name)
{
    return content_take_key(content, name) ||
           LOADER_FAIL(loader, node, "the key is the body's `%s`, so that must be there, as text",
                       name);
}

static bool read_key_member(struct loader *loader, const struct node *node, void *member)
{
    struct idempotent_spec *spec = member;
    return read_text(loader, node, &spec->key_member) &&
           take_key_from(loader, node, &spec->content, spec->key_member);
}

static bool read_other_caller(struct loader *loader, const struct node *node, void *member)
{
    struct idempotent_spec *spec = member;
    if (!read_headers(loader, node, &spec->other_caller))
        return false;
    if (header_named(spec->other_caller, spec->header))
        return LOADER_FAIL(loader, node, "other_caller: it sends the same %s; leave that out",
                           spec->header);
    EACH (struct pair, header, spec->other_caller) {
        const struct pair *own = header_named(spec->request.headers, header->name);
        if (!own || !g_str_equal(own->value, header->value))
            return true;
    }
    return LOADER_FAIL(loader, node,
                       "other_caller: expected a header that differs from the sample's");
}

static bool read_other_content(struct loader *loader, const struct node *node, void *member)
{
    struct idempotent_spec *spec = member;
    struct request_spec request = spec->request;
    if (!(node->kind == NODE_SCALAR ? read_string : read_json)(loader, node, &request.body))
        return false;
    note_references(loader, node, request.body);
    content_init(&spec->other_content, loader->scenario, &request);
    if (spec->key_member && !take_key_from(loader, node, &spec->other_content, spec->key_member))
        return false;
    const struct rewrite same_key = {.key = "k"};
    g_autofree char *sample = content_write(&spec->content, same_key);
    g_autofree char *changed = content_write(&spec->other_content, same_key);
    g_autoptr(json_t) own = json_loads(sample ? sample : "", 0, NULL);
    g_autoptr(json_t) other = json_loads(changed, 0, NULL);
    return (g_strcmp0(sample ? sample : "", changed) != 0 && !json_equal(own, other)) ||
           LOADER_FAIL(loader, node, "other_content: it is the same as the sample's");
}

static bool read_unique_member(struct loader *loader, const struct node *node, void *member)
{
    struct idempotent_spec *spec = member;
    const GPtrArray *names = spec->content.names;
    if (names->len == 0)
        return LOADER_FAIL(loader, node, "unique: the sample's body has no member to change");
    int index =
        loader_choose(loader, node, (const char *const *)names->pdata, names->len, "member");
    if (index >= 0)
        spec->unique |= MEMBER_BIT(index);
    return index >= 0;
}

static bool read_unique(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_unique_member, member);
}

static bool read_retention(struct loader *loader, const struct node *node, void *member)
{
    return read_period(loader, node, member) &&
           (*(int64_t *)member >= MINUTE_US || LOADER_EXPECTED(loader, node, "1m or more"));
}

static bool read_skipped_case(struct loader *loader, const struct node *node, void *member)
{
    int index =
        loader_choose(loader, node, api_case_names + API_TWINS, API_CASE_COUNT - API_TWINS, "case");
    if (index >= 0)
        *(unsigned *)member |= 1U << (API_TWINS + index);
    return index >= 0;
}

static bool read_skip(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_skipped_case, member);
}

static const struct key idempotent_keys[] = {
    {"request", read_sample_request, WHOLE, .required = true},
    {"effects", read_text, AT(idempotent_spec, effects), .required = true},
    {"profile", read_profile, AT(idempotent_spec, profile)},
    {"key_header", read_header_name, AT(idempotent_spec, header)},
    {"key_member", read_key_member, WHOLE},
    {"other_caller", read_other_caller, WHOLE},
    {"other_content", read_other_content, WHOLE},
    {"unique", read_unique, WHOLE},
    {"retention", read_retention, AT(idempotent_spec, retention_us)},
    {"skip", read_skip, AT(idempotent_spec, skipped)},
    {"strict", read_boolean, AT(idempotent_spec, strict)},
    {0},
};

/* A key in the body that is taken for content would fail a correct API. */
static bool check_place_of_key(struct loader *loader, const struct node *node,
                               const struct idempotent_spec *spec)
{
    if (node_get(node, "key_header"))
        return !spec->key_member ||
               LOADER_FAIL(loader, node, "found both key_header and key_member; expected only one");
    EACH (const char, name, spec->content.names)
        if (!spec->key_member &&
            g_regex_match_simple("idempoten.*(key|token|id)$", name, G_REGEX_CASELESS, 0))
            return LOADER_FAIL(
                loader, node,
                "`%s` looks like the key: name it in `key_member` (--key-member), or "
                "else the header in `key_header`",
                name);
    return true;
}

/* A key in the sample shows the shape that the API wants. */
static void take_key(struct loader *loader, struct idempotent_spec *spec)
{
    const char *key = profiles[spec->profile].quotes_keys ? "\"" DEFAULT_KEY "\"" : DEFAULT_KEY;
    for (struct pair *given; (given = header_named(spec->request.headers, spec->header));) {
        key = strstr(given->value, "${") ? key : given->value;
        g_ptr_array_remove(spec->request.headers, given);
    }
    if (spec->content.key)
        key = spec->content.key->text;
    unsigned earlier = 0;
    EACH (struct check_spec, check, loader->scenario->checks)
        earlier += check->kind == CHECK_IDEMPOTENT;
    spec->key =
        scenario_own(loader->scenario, text_count_up(key, earlier * KEYS_PER_CHECK), g_free);
}

/* The last segment that is a number: /accounts/7/pay, but not /v1/pay. */
static char *neighbouring_path(const char *path)
{
    g_autoptr(GRegex) number =
        g_regex_new("^([^?]*(?<!/api|/v)/)([0-9]+)((?:[/?].*)?)$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(number, path, 0);
    if (g_strv_length(parts) < 4)
        return NULL;
    g_autofree char *next = text_count_up(parts[2], 1);
    return g_strconcat(parts[1], next, parts[3], NULL);
}

/* A retry that a fault delays must still come within the retention. These keys of the scenario are
 * read later, so this only lowers their defaults. */
static void fit_into_retention(struct scenario *scenario, int64_t retention_us)
{
    scenario->recover_within_us = MIN(scenario->recover_within_us, retention_us / 4);
    scenario->max_delay_us = MIN(scenario->max_delay_us, retention_us / 8);
    scenario->outage_us = MIN(scenario->outage_us, retention_us / 8);
    scenario->settle_within_us = MIN(scenario->settle_within_us, retention_us / 24);
}

bool read_idempotent(struct loader *loader, const struct node *node, void *member)
{
    struct scenario *scenario = loader->scenario;
    struct idempotent_spec *spec =
        scenario_own(scenario, g_new0(struct idempotent_spec, 1), g_free);
    *(struct idempotent_spec **)member = spec;
    spec->header = scenario_text(scenario, "Idempotency-Key");
    spec->other_caller = scenario_array(scenario);
    spec->retention_us = 24 * HOUR_US;

    /* The cases follow the workload, and may take values from its answers. */
    loader->entry_number++;
    loader->scope = SCOPE_MESSAGE;
    if (!read_mapping(loader, node, idempotent_keys, spec))
        return false;
    loader->scope = SCOPE_SETUP;
    if (!check_place_of_key(loader, node, spec))
        return false;

    take_key(loader, spec);
    g_autofree char *neighbour = neighbouring_path(spec->request.path);
    if (neighbour)
        spec->other_path = scenario_text(scenario, neighbour);
    EACH (struct pair, header, spec->request.headers)
        spec->has_credentials |=
            g_regex_match_simple("auth|cookie|token|api-?key|session|user(?!-agent)|tenant|account",
                                 header->name, G_REGEX_CASELESS, 0);
    spec->retention_known = node_get(node, "retention") || profiles[spec->profile].fixes_retention;
    fit_into_retention(scenario, spec->retention_us);
    return true;
}

static void pair_free(void *pair)
{
    g_free(((struct pair *)pair)->value);
    g_free(pair);
}

/* Takes `value`. */
static void set_header(GPtrArray *headers, char *name, char *value)
{
    g_ptr_array_remove(headers, header_named(headers, name));
    g_ptr_array_add(headers, g_memdup2(&(struct pair){name, value}, sizeof(struct pair)));
}

struct entry *derived_entry_new(const struct check_spec *check, const char *name,
                                struct variation variation)
{
    const struct idempotent_spec *spec = check->idempotent;
    struct entry *entry = g_new(struct entry, 1);
    *entry = (struct entry){.kind = ENTRY_REQUEST, .line = check->line, .request = spec->request};
    struct request_spec *request = &entry->request;
    request->derived = true;
    if (variation.other_path)
        request->path = spec->other_path;
    request->name = g_strdup(name);
    g_autofree char *key = variation.key ? text_count_up(spec->key, variation.key - 1) : NULL;
    struct rewrite rewrite = variation.other_content ? (struct rewrite){0} : variation.rewrite;
    rewrite.key = key;
    request->body =
        content_write(variation.other_content ? &spec->other_content : &spec->content, rewrite);
    request->retry_on = g_array_copy(spec->request.retry_on);
    request->headers = g_ptr_array_new_with_free_func(pair_free);
    EACH (struct pair, header, spec->request.headers)
        set_header(request->headers, header->name, g_strdup(header->value));
    if (variation.other_caller)
        EACH (struct pair, header, spec->other_caller)
            set_header(request->headers, header->name, g_strdup(header->value));
    if (key && !spec->key_member)
        set_header(request->headers, spec->header, g_strdup(key));
    return entry;
}

void derived_entry_free(struct entry *entry)
{
    g_free(entry->request.name);
    g_free(entry->request.body);
    g_array_unref(entry->request.retry_on);
    g_ptr_array_unref(entry->request.headers);
    g_free(entry);
}
