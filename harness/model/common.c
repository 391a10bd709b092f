/* Durations and foreign bytes as text that is safe to show. */
#include "model/common.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name;
    int64_t us;
} units[] = {
    {"d", G_TIME_SPAN_DAY}, {"h", HOUR_US},         {"m", MINUTE_US},
    {"s", SECOND_US},       {"ms", MILLISECOND_US}, {"us", 1},
};

char *duration_text(int64_t duration_us)
{
    if (duration_us <= 0)
        return g_strdup("0s");
    size_t i = 0;
    while (duration_us < units[i].us)
        i++;
    int64_t whole = duration_us / units[i].us;
    int64_t rest = units[i].us < SECOND_US ? 0 : duration_us % units[i].us / units[i + 1].us;
    if (rest == 0)
        return g_strdup_printf("%" PRId64 "%s", whole, units[i].name);
    return g_strdup_printf("%" PRId64 "%s %" PRId64 "%s", whole, units[i].name, rest,
                           units[i + 1].name);
}

/* Line breaks, controls, marks that reverse the text after them, and two codes that XML forbids. */
static bool disturbs_a_line(gunichar c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xfffe || c == 0xffff;
}

char *text_excerpt(const char *bytes, size_t size, size_t max_chars)
{
    /* No character takes more than four bytes, so a huge payload need not be read to its end. */
    if (max_chars < size / 4)
        size = (max_chars + 1) * 4;
    g_autofree char *valid = g_utf8_make_valid(size ? bytes : "", (gssize)size);
    GString *line = g_string_sized_new(size);
    const char *next = valid;
    for (size_t chars = 0; *next && chars < max_chars; chars++, next = g_utf8_next_char(next)) {
        gunichar c = g_utf8_get_char(next);
        g_string_append_unichar(line, disturbs_a_line(c) ? ' ' : c);
    }
    if (*next)
        g_string_append(line, "…");
    return g_string_free(line, false);
}

char *text_without_colour(const char *text)
{
    GString *plain = g_string_new(NULL);
    for (const char *code; (code = strstr(text, "\033["));) {
        const char *last = code + 2 + strspn(code + 2, "0123456789;");
        g_string_append_len(plain, text, (*last == 'm' ? code : last) - text);
        text = last + (*last == 'm');
    }
    return g_string_free(g_string_append(plain, text), false);
}

json_t *json_text(const char *bytes, size_t size)
{
    g_autofree char *valid = g_utf8_make_valid(size ? bytes : "", (gssize)size);
    return json_string_nocheck(valid);
}

char *shell_word(const char *text)
{
    bool plain = *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/:@%")];
    return plain ? g_strdup(text) : g_shell_quote(text);
}

static int append_bytes(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

bool json_append_to(GString *text, const json_t *json)
{
    return json_dump_callback(json, append_bytes, text, JSON_COMPACT) == 0;
}
