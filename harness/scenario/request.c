/* A `request` of the workload, with every default spelt out. */
#include "scenario/loader.h"

#include <string.h>

static GArray *statuses_new(struct scenario *scenario)
{
    return scenario_own(scenario, g_array_new(false, false, sizeof(int)),
                        (GDestroyNotify)g_array_unref);
}

void request_init(struct scenario *scenario, struct request_spec *request)
{
    *request = (struct request_spec){
        .headers = scenario_array(scenario),
        .expect = statuses_new(scenario),
        .retry_on = statuses_new(scenario),
        .timeout_us = 30 * SECOND_US,
        .receipt = scenario_array(scenario),
    };
}

static bool read_target(struct loader *loader, const struct node *node, void *member)
{
    return read_text(loader, node, member) &&
           check_name(loader, node, node->text, ROLE_HTTP_SERVICE, "HTTP service");
}

static bool read_retry(struct loader *loader, const struct node *node, void *member)
{
    bool retries;
    if (node_is_boolean(node, &retries))
        *(enum retry *)member = retries ? RETRY_DEFAULT : RETRY_NEVER;
    else if (strcmp(node->text, "always") == 0)
        *(enum retry *)member = RETRY_ALWAYS;
    else
        return LOADER_EXPECTED(loader, node, "true, false or always");
    return true;
}

static bool read_receipt_field(struct loader *loader, const struct node *node, void *fields)
{
    char *field;
    if (!read_line(loader, node, &field))
        return false;
    g_ptr_array_add(fields, field);
    return true;
}

static bool read_receipt(struct loader *loader, const struct node *node, void *member)
{
    return read_each(loader, node, read_receipt_field, *(GPtrArray **)member);
}

static const struct key request_keys[] = {
    {"name", read_line, AT(request_spec, name)},
    {"to", read_target, AT(request_spec, to), .required = true},
    {"method", read_method, AT(request_spec, method)},
    {"path", read_http_path, AT(request_spec, path), .required = true},
    {"headers", read_headers, AT(request_spec, headers)},
    {"json", read_json, AT(request_spec, body)},
    {"body", read_string, AT(request_spec, body)},
    {"expect", read_statuses, AT(request_spec, expect)},
    {"retry", read_retry, AT(request_spec, retry)},
    {"retry_on", read_statuses, AT(request_spec, retry_on)},
    {"timeout", read_period, AT(request_spec, timeout_us)},
    {"receipt", read_receipt, AT(request_spec, receipt)},
    {"sign", read_sign, AT(request_spec, sign)},
    {0},
};

static const struct key webhook_keys[] = {
    {"file", read_nothing, WHOLE, .required = true},
    {"to", read_target, AT(request_spec, to), .required = true},
    {"path", read_http_path, AT(request_spec, path)},
    {"name", read_line, AT(request_spec, name)},
    {"method", read_method, AT(request_spec, method)},
    {"headers", read_headers, AT(request_spec, headers)},
    {"expect", read_statuses, AT(request_spec, expect)},
    {"retry_on", read_statuses, AT(request_spec, retry_on)},
    {"timeout", read_period, AT(request_spec, timeout_us)},
    {"sign", read_sign, AT(request_spec, sign)},
    {"sample", read_nothing, WHOLE},
    {0},
};

static void remove_expected(GArray *retry_on, const GArray *expect)
{
    bool expected[600] = {false};
    for (guint i = 0; i < expect->len; i++)
        expected[g_array_index(expect, int, i)] = true;
    guint kept = 0;
    for (guint i = 0; i < retry_on->len; i++)
        if (!expected[g_array_index(retry_on, int, i)])
            g_array_index(retry_on, int, kept++) = g_array_index(retry_on, int, i);
    g_array_set_size(retry_on, kept);
}

static const char *content_type(const struct request_spec *request)
{
    EACH (struct pair, header, request->headers)
        if (g_ascii_strcasecmp(header->name, "Content-Type") == 0)
            return header->value;
    return NULL;
}

static enum landing landing_of(const char *type)
{
    if (type && strcasestr(type, "json"))
        return LANDING_JSON;
    return type && strcasestr(type, "x-www-form-urlencoded") ? LANDING_URL : LANDING_TEXT;
}

static void fill_defaults(struct loader *loader, const struct node *node,
                          struct request_spec *request, bool json)
{
    if (json && !content_type(request))
        pairs_add(loader, request->headers, "Content-Type", "application/json");
    request->body_landing = json ? LANDING_JSON : landing_of(content_type(request));
    if (!request->method)
        request->method = scenario_text(loader->scenario, json || request->body ? "POST" : "GET");
    if (!request->name) {
        char *name = g_strconcat(request->method, " ", node_get(node, "path")->text, NULL);
        request->name = scenario_own(loader->scenario, name, g_free);
    }
    note_request(loader, request->name);
    if (!node_get(node, "retry_on")) {
        g_array_append_vals(request->retry_on, (int[]){409, 429}, 2);
        statuses_add_class(request->retry_on, 5);
    }
    remove_expected(request->retry_on, request->expect);
}

bool read_request(struct loader *loader, const struct node *node, void *member)
{
    struct request_spec *request = member;
    if (!read_mapping(loader, node, request_keys, request) ||
        !check_one_of(loader, node, (const char *[]){"json", "body", NULL}, false))
        return false;
    const struct node *json = node_get(node, "json");
    if (request->body)
        note_references(loader, json ? json : node_get(node, "body"), request->body);
    fill_defaults(loader, node, request, json);
    return true;
}

bool read_webhook(struct loader *loader, const struct node *node, struct request_spec *request)
{
    request_init(loader->scenario, request);
    request->retry = RETRY_ALWAYS;
    if (!read_mapping(loader, node, webhook_keys, request))
        return false;
    fill_defaults(loader, node, request, true);
    return true;
}

char *request_text(const struct request_spec *request)
{
    const struct message_spec *message = request->message;
    return message ? g_strdup_printf("%s, %s:%d", request->name, message->file, message->line)
                   : g_strdup(request->name);
}
