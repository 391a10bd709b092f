/* Reads an env file, one assignment at a time. */
#include "scenario/env_file.h"

#include "scenario/text_file.h"

#include <string.h>

enum { ENV_FILE_MAX_MIB = 1 };
#define BLANKS " \t"

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

static bool ends_line(const char *at)
{
    return *at == '\0' || *at == '\n' || *at == '#';
}

/* Only double quotes know escapes. An unknown one keeps its backslash. */
static const char *take_quoted(const char *at, GString *value, GError **error)
{
    static const char written[] = "nrt\"\\$", meant[] = "\n\r\t\"\\$";
    char quote = *at++;
    for (; *at && *at != quote; at++) {
        const char *escape = quote == '"' && *at == '\\' && at[1] ? strchr(written, at[1]) : NULL;
        g_string_append_c(value, escape ? meant[escape - written] : *at);
        at += escape != NULL;
    }
    if (*at && ends_line(skip_blanks(at + 1)))
        return at + 1;
    (void)FAIL(error, *at ? "text follows the closing %c" : "the %c is never closed", quote);
    return NULL;
}

/* A # starts a comment only after a blank, since passwords and URLs hold it too. */
static const char *take_bare(const char *at, GString *value)
{
    for (; *at && *at != '\n' && !(*at == '#' && strchr(BLANKS, at[-1])); at++)
        g_string_append_c(value, *at);
    g_string_truncate(value, strlen(g_strchomp(value->str)));
    return at;
}

/* Returns where it ends, or NULL. */
static const char *take_assignment(const char *at, GStrvBuilder *words, GError **error)
{
    const char *after_export = g_str_has_prefix(at, "export") ? at + strlen("export") : at;
    if (skip_blanks(after_export) > after_export && *skip_blanks(after_export) != '=')
        at = skip_blanks(after_export);
    g_autofree char *name =
        g_strndup(at, strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-"));
    at = skip_blanks(at + strlen(name));
    if (!*name || *at != '=') {
        (void)FAIL(error, "expected NAME=value, or a comment that starts with #");
        return NULL;
    }
    at = skip_blanks(at + 1);
    g_autoptr(GString) value = g_string_new(NULL);
    at = *at && strchr("\"'`", *at) ? take_quoted(at, value, error) : take_bare(at, value);
    if (at)
        g_strv_builder_add_many(words, name, value->str, NULL);
    else
        g_prefix_error(error, "%s: ", name);
    return at;
}

char **env_file_read(const char *path, GError **error)
{
    g_autofree char *raw = text_file_read(path, ENV_FILE_MAX_MIB, error);
    if (!raw)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(raw, "\r\n", -1);
    g_autofree char *text = g_strjoinv("\n", lines);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    int line = 1;
    for (const char *at = skip_blanks(text); *at; at = skip_blanks(at)) {
        const char *end = ends_line(at) ? at : take_assignment(at, words, error);
        if (!end) {
            g_prefix_error(error, "%s:%d: ", path, line);
            return NULL;
        }
        for (end = strchrnul(end, '\n'); at <= end && *at; at++)
            line += *at == '\n';
    }
    return g_strv_builder_end(words);
}

const char *env_value_server(const char *value)
{
    if (g_regex_match_simple("^(jdbc:)?postgres(ql)?(\\+\\w+)?://", value, G_REGEX_CASELESS, 0))
        return "postgres";
    if (g_regex_match_simple("^(py)?amqps?://", value, G_REGEX_CASELESS, 0))
        return "rabbitmq";
    return g_regex_match_simple("^rediss?://", value, G_REGEX_CASELESS, 0) ? "redis" : NULL;
}
