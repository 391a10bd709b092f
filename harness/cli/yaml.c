/* Text is left bare only where YAML is sure to read the same text back. */
#include "cli/yaml.h"

#include <stdlib.h>

void yaml_put_text(GString *yaml, const char *text)
{
    if (g_regex_match_simple("^[A-Za-z./][ -~]*\\z", text, 0, 0) &&
        !g_regex_match_simple(": | #|[: ]$|^(null|true|false|\\.inf|\\.nan)$|^\\.(\\d|\\.\\.)",
                              text, G_REGEX_CASELESS, 0)) {
        g_string_append(yaml, text);
        return;
    }
    g_string_append_c(yaml, '"');
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (c == '"' || c == '\\')
            g_string_append_c(yaml, '\\');
        if (c == '\n')
            g_string_append(yaml, "\\n");
        else if (c == ' ' || (g_unichar_isgraph(c) && !g_unichar_isspace(c)))
            g_string_append_unichar(yaml, c);
        else
            g_string_append_printf(yaml, "\\U%08X", c);
    }
    g_string_append_c(yaml, '"');
}

static bool is_block(const json_t *value)
{
    return json_object_size(value) > 0 || json_array_size(value) > 0;
}

/* The caller has indented the first line. */
static void put_value(GString *yaml, json_t *value, int indent)
{
    if (json_is_string(value)) {
        yaml_put_text(yaml, json_string_value(value));
    } else if (!is_block(value)) {
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append(yaml, text);
        free(text);
    }
    size_t index = 0;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        if (index++)
            g_string_append_printf(yaml, "\n%*s", indent, "");
        yaml_put_text(yaml, key);
        g_string_append_printf(yaml, is_block(member) ? ":\n%*s" : ":%*s",
                               is_block(member) ? indent + 2 : 1, "");
        put_value(yaml, member, indent + 2);
    }
    json_array_foreach (value, index, member) {
        if (index)
            g_string_append_printf(yaml, "\n%*s", indent, "");
        g_string_append(yaml, "- ");
        put_value(yaml, member, indent + 2);
    }
}

void yaml_put_mapping(GString *yaml, json_t *mapping)
{
    put_value(yaml, mapping, 0);
    g_string_append_c(yaml, '\n');
}
