/* What a scenario and its environment say of their secrets before anything runs. */
#include "model/secrets.h"
#include "scenario/loader.h"

#include <string.h>

/* A dump with a million accounts would fill the memory with their passwords. */
enum { SCHEMA_SEARCHED_BYTES = 1 << 20 };

void gather_scalars(struct loader *loader, const char *key, const struct node *node)
{
    if (node->kind == NODE_SCALAR)
        pairs_add(loader, loader->scenario->scalars, key, node->text);
    EACH (const struct node, item, node->items) {
        const struct node *name = node->kind == NODE_MAPPING ? node->keys->pdata[item_index] : NULL;
        gather_scalars(loader, name ? name->text : key, item);
    }
}

static void exempt_names(const struct scenario *scenario)
{
    secrets_exempt(scenario->name);
    EACH (const struct server_spec, server, scenario->servers) {
        secrets_exempt(server->name);
        secrets_exempt(server->database ? server->database : "");
    }
    EACH (const struct service_spec, service, scenario->services)
        secrets_exempt(service->name);
    EACH (const struct sink_spec, sink, scenario->sinks)
        secrets_exempt(sink->name);
}

/* Whatever its name, a long run of letters and digits in a service's variable is likely a key. */
static void note_variables(const GPtrArray *variables)
{
    EACH (const struct pair, variable, variables) {
        bool random = g_regex_match_simple("^(?![./])(?=.*\\d)(?=.*[[:alnum:]]{20})[\\w.+/=-]+\\z",
                                           variable->value, G_REGEX_RAW, 0);
        secrets_note_variable(random ? "secret" : variable->name, variable->value);
    }
}

static void note_inherited(void)
{
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        secrets_note_variable(*name, g_getenv(*name));
}

/* One that cannot be read is reported when it is applied. */
static void note_schema_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    size_t size = file ? MIN(g_mapped_file_get_length(file), SCHEMA_SEARCHED_BYTES) : 0;
    g_autofree char *sql = g_strndup(size ? g_mapped_file_get_contents(file) : "", size);
    secrets_note(SECRET_OF_SCENARIO, NULL, sql);
}

void scenario_note_secrets(const struct scenario *scenario)
{
    secrets_forget(SECRET_OF_SCENARIO);
    secrets_forget(SECRET_OF_TRIAL);
    exempt_names(scenario);
    note_inherited();
    note_variables(scenario->file_env);
    EACH (const struct service_spec, service, scenario->services) {
        note_variables(service->file_env);
        note_variables(service->env);
    }
    EACH (const struct pair, scalar, scenario->scalars)
        secrets_note(SECRET_OF_SCENARIO, scalar->name, scalar->value);
    EACH (const struct server_spec, server, scenario->servers)
        EACH (const char, path, server->schema_files)
            note_schema_file(path);
}
