#include "desk.h"

#include "sandbox.h"

void edit(const char *file, const char *pattern, const char *replacement)
{
    g_autofree char *text = read_file(file);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    cr_assert(g_regex_match(regex, text, 0, &match), "no %s in:\n%s", pattern, text);
    g_match_info_fetch_pos(match, 0, &start, &end);
    g_autofree char *edited = g_strdup_printf("%.*s%s%s", start, text, replacement, text + end);
    write_file(file, edited);
}

char *from_output(const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    cr_assert(g_regex_match(regex, output(), 0, &match), "no %s in:\n%s", pattern, output());
    return g_match_info_fetch(match, 1);
}
