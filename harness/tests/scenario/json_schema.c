/* The JSON Schema must allow the words that the loader does. The loader is asked by giving it a
 * wrong word in each place, to which it answers with the right ones. */
#include "folder.h"

FOLDER_SUITE(json_schema);

#define ENTRY(text) API "workload: [" text "]"
#define IDEMPOTENT(key)                                                                            \
    API "checks: {a: {idempotent: {request: {to: api, path: /}, effects: a, " key "}}}"

/* A path in the schema to some `properties` or `enum`, and a scenario with a wrong word there. */
static const char *const places[][2] = {
    {"properties", "zzz: 1"},
    {"properties/expect_violation/enum", API "expect_violation: zzz"},
    {"definitions/fault/enum", API "faults: zzz"},
    {"definitions/postgres/properties", "postgres: {zzz: 1}"},
    {"definitions/broker/properties", "redis: {zzz: 1}"},
    {"definitions/kafka/properties", "kafka: {zzz: 1}"},
    {"definitions/sink/properties", "sinks: {a: {zzz: 1}}"},
    {"definitions/answer/properties", "sinks: {a: {respond: {zzz: 1}}}"},
    {"definitions/service/properties", "services: {a: {zzz: 1}}"},
    {"definitions/service/properties/restart/enum", "services: {a: {run: a, restart: zzz}}"},
    {"definitions/ready/properties", "services: {a: {run: a, ready: {zzz: 1}}}"},
    {"definitions/entry/properties", ENTRY("zzz: 1")},
    {"definitions/request/properties", ENTRY("request: {zzz: 1}")},
    {"definitions/method/anyOf/0/enum", ENTRY("request: {to: api, method: zzz}")},
    {"definitions/publish/properties", ENTRY("publish: {zzz: 1}")},
    {"definitions/stream/properties", ENTRY("messages: {topic: t, zzz: 1}")},
    {"definitions/webhook/properties", ENTRY("messages: {path: /, zzz: 1}")},
    {"definitions/check/properties", API "checks: {a: {zzz: 1}}"},
    {"definitions/outcome/properties", API "checks: {a: {outcome: {zzz: 1}}}"},
    {"definitions/sign/properties", ENTRY("request: {to: api, path: /, sign: {zzz: 1}}")},
    {"definitions/sign/properties/scheme/enum",
     ENTRY("request: {to: api, path: /, sign: {scheme: zzz}}")},
    {"definitions/idempotent/properties", API "checks: {a: {idempotent: {zzz: 1}}}"},
    {"definitions/idempotent/properties/profile/enum", IDEMPOTENT("profile: zzz")},
    {"definitions/case/enum", IDEMPOTENT("skip: zzz")},
    {"definitions/delivery/properties", API "checks: {a: {delivery: {zzz: 1}}}"},
    {"definitions/delivery/properties/promise/enum",
     API "checks: {a: {delivery: {expected: a, effects: a, promise: zzz}}}"},
};

static json_t *load_schema(void)
{
    json_error_t error;
    json_t *schema =
        json_load_file(SOURCE_DIR "/docs/scenario.schema.json", JSON_REJECT_DUPLICATES, &error);
    cr_assert_not_null(schema, "line %d: %s", error.line, error.text);
    return schema;
}

static json_t *at_path(json_t *json, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++)
        json = json_is_array(json) ? json_array_get(json, strtoul(*name, NULL, 10))
                                   : json_object_get(json, *name);
    cr_assert_not_null(json, "the schema has no %s", path);
    return json;
}

static char **loaders_words(const char *yaml)
{
    write_file("s.yaml", yaml);
    g_autoptr(GError) error = NULL;
    cr_assert_null(scenario_load("s.yaml", &error));
    const char *list = strcasestr(error->message, "expected ");
    cr_assert_not_null(list, "%s", error->message);
    return g_regex_split_simple(", | or ", list + strlen("expected "), 0, 0);
}

static bool has_word(const json_t *words, const char *word)
{
    for (size_t i = 0; i < json_array_size(words); i++)
        if (g_strcmp0(json_string_value(json_array_get(words, i)), word) == 0)
            return true;
    return json_object_get(words, word);
}

Test(json_schema, its_keys_and_enums_are_the_loaders)
{
    g_autoptr(json_t) schema = load_schema();
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const json_t *allowed = at_path(schema, places[i][0]);
        g_auto(GStrv) words = loaders_words(places[i][1]);
        for (char **word = words; *word; word++)
            cr_expect(has_word(allowed, *word), "%s lacks \"%s\"", places[i][0], *word);
        cr_expect_leq(json_array_size(allowed) + json_object_size(allowed), g_strv_length(words),
                      "%s has a word that the loader refuses", places[i][0]);
    }
}

Test(json_schema, every_mapping_that_it_defines_is_compared)
{
    g_autoptr(json_t) schema = load_schema();
    const char *name;
    json_t *definition;
    json_object_foreach (at_path(schema, "definitions"), name, definition) {
        g_autofree char *path = g_strdup_printf("definitions/%s/properties", name);
        bool compared = !json_object_get(definition, "properties");
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
            compared |= g_str_equal(places[i][0], path);
        cr_expect(compared, "add %s to the places", path);
    }
}
