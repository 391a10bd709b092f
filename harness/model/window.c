/* A window's name: `service[.replica]:side-step:label:n`. */
#include "model/window.h"

#include "model/words.h"

#include <string.h>

const char *const step_kind_names[STEP_KIND_COUNT] = {
    "commit", "read", "publish", "deliver", "ack", "call", "reply", "write", "point",
};
const char *const side_names[SIDE_COUNT] = {"before", "after"};

static void append_label(GString *text, const char *label)
{
    for (; *label; label++) {
        if (g_ascii_isalnum(*label) || strchr("_-./+", *label))
            g_string_append_c(text, *label);
        else
            g_string_append_printf(text, "%%%02X", (unsigned char)*label);
    }
}

char *window_text(const struct window *window)
{
    GString *text = g_string_new(window->service);
    if (window->replica > 0)
        g_string_append_printf(text, ".%u", window->replica);
    g_string_append_printf(text, ":%s-%s:", side_names[window->side],
                           step_kind_names[window->step]);
    append_label(text, window->label);
    g_string_append_printf(text, ":%u", window->n);
    return g_string_free(text, false);
}

static bool parse_ordinal(const char *text, const char *noun, unsigned *ordinal, GError **error)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 1, UINT_MAX, &number, NULL))
        return FAIL(error, "the %s is \"%s\"; expected a number from 1", noun, text);
    *ordinal = number;
    return true;
}

/* Cuts the replica off `text`, leaving the service. */
static bool parse_replica(char *text, struct window *window, GError **error)
{
    char *dot = strchr(text, '.');
    if (dot)
        *dot = '\0';
    if (!*text)
        return FAIL(error, "the service's name is missing");
    return !dot || parse_ordinal(dot + 1, "replica", &window->replica, error);
}

static bool parse_place(const char *text, struct window *window, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "-", 2);
    if (g_strv_length(parts) != 2)
        return FAIL(error, "\"%s\" is not a side and a step, such as after-commit", text);
    int side = words_choose(side_names, SIDE_COUNT, parts[0], "side", error);
    if (side < 0)
        return false;
    int step = words_choose(step_kind_names, STEP_KIND_COUNT, parts[1], "step", error);
    if (step < 0)
        return false;
    window->side = side;
    window->step = step;
    return true;
}

bool window_parse(const char *text, struct window *window, GError **error)
{
    *window = (struct window){0};
    g_auto(GStrv) parts = g_strsplit(text, ":", 5);
    if (g_strv_length(parts) != 4)
        return FAIL(error, "expected a window, service:side-step:label:n, such as "
                           "relay:after-publish:plans:1");
    if (!parse_replica(parts[0], window, error) || !parse_place(parts[1], window, error) ||
        !parse_ordinal(parts[3], "occurrence", &window->n, error))
        return false;
    window->label = g_uri_unescape_string(parts[2], NULL);
    if (!window->label)
        return FAIL(error, "the label \"%s\" has a bad escape; expected %%01 to %%FF", parts[2]);
    window->service = g_strdup(parts[0]);
    return true;
}

void window_clear(struct window *window)
{
    g_free(window->service);
    g_free(window->label);
    *window = (struct window){0};
}
