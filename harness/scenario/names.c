/* Servers, sinks and services share one namespace, because `to`, `down` and addresses name them
 * alike. Names go into schedules unescaped, so their alphabet is small. */
#include "scenario/loader.h"

#include "model/words.h"

#include <string.h>

enum { NAME_LENGTH_MAX = 64, NAMES_MAX = 64 };

static const char *const reserved[] = {"client", "clock", "postgres", "redis", NULL};
static const char *const brokers[] = {"redis", "rabbitmq", "kafka", NULL};

bool name_is_reserved(const char *name)
{
    return g_strv_contains(reserved, name);
}

bool broker_is_known(const char *name, GError **error)
{
    return words_choose(brokers, G_N_ELEMENTS(brokers) - 1, name, "broker", error) >= 0;
}

static GPtrArray *names_with(const struct scenario *scenario, unsigned roles)
{
    GPtrArray *names = g_ptr_array_new();
    EACH (struct server_spec, server, scenario->servers)
        if ((roles & ROLE_SERVER) || ((roles & ROLE_BROKER) && server_index > 0))
            g_ptr_array_add(names, server->name);
    EACH (struct sink_spec, sink, scenario->sinks)
        if (roles & ROLE_SINK)
            g_ptr_array_add(names, sink->name);
    EACH (struct service_spec, service, scenario->services)
        if (roles & (service->http ? ROLE_HTTP_SERVICE : ROLE_WORKER))
            g_ptr_array_add(names, service->name);
    return names;
}

bool name_has_role(const struct scenario *scenario, const char *name, unsigned roles)
{
    g_autoptr(GPtrArray) names = names_with(scenario, roles);
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

bool read_new_name(struct loader *loader, const struct node *node, char **name)
{
    const char *text = node->text;
    if (text[strspn(text, NAME_CHARACTERS)] || strlen(text) > NAME_LENGTH_MAX)
        return LOADER_FAIL(loader, node,
                           "\"%s\" cannot be a name; expected up to %d letters, digits, _ and -",
                           text, NAME_LENGTH_MAX);
    if (name_is_reserved(text) || name_has_role(loader->scenario, text, ROLE_SERVER))
        return LOADER_FAIL(loader, node, "the name \"%s\" is reserved; choose another", text);
    if (name_has_role(loader->scenario, text, ROLE_ANY))
        return LOADER_FAIL(loader, node, "\"%s\" already names a sink; choose another name", text);
    if (loader->scenario->sinks->len + loader->scenario->services->len >= NAMES_MAX)
        return LOADER_FAIL(loader, node, "more than the limit of %d services and sinks", NAMES_MAX);
    *name = scenario_text(loader->scenario, text);
    return true;
}

bool check_name(struct loader *loader, const struct node *node, const char *name, unsigned roles,
                const char *noun)
{
    const struct scenario *scenario = loader->scenario;
    if (name_has_role(scenario, name, roles))
        return true;
    if ((roles & ROLE_HTTP_SERVICE) && name_has_role(scenario, name, ROLE_WORKER))
        return LOADER_FAIL(loader, node,
                           "%s: the service \"%s\" has no address; give it `http: true` if it "
                           "listens on $PORT",
                           loader->key, name);
    if ((roles & (ROLE_SERVER | ROLE_BROKER)) && g_strv_contains(brokers, name))
        return LOADER_FAIL(loader, node, "%s: %s is not declared; add `%s: {}`", loader->key, name,
                           name);

    g_autoptr(GPtrArray) names = names_with(scenario, roles);
    GError *cause = NULL;
    words_choose((const char *const *)names->pdata, names->len, name, noun, &cause);
    return loader_blame(loader, node, cause);
}
