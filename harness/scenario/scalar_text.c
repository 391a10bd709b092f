/* The library garbles two quotes in a row within single quotes, such as SQL's empty string. In a
 * folded block it loses an empty line before an indented one. */
#include "scenario/scalar_text.h"

#include <string.h>

/* What joins two lines of text that have so many empty lines between them. */
static void add_breaks(GString *text, unsigned empty_lines, bool folds)
{
    if (folds && empty_lines == 0)
        g_string_append_c(text, ' ');
    for (unsigned i = 0; i < empty_lines + !folds; i++)
        g_string_append_c(text, '\n');
}

static GString *single_quoted(char **lines)
{
    GString *text = g_string_new("");
    unsigned empty_lines = 0;
    for (char **line = lines; *line; line++) {
        bool first = line == lines, last = !line[1];
        const char *start = *line + (first ? 0 : strspn(*line, " \t")), *end = strchr(start, '\0');
        while (!last && end > start && strchr(" \t", end[-1]))
            end--;
        if (!first && !last && start == end) {
            empty_lines++;
            continue;
        }
        if (!first)
            add_breaks(text, empty_lines, true);
        empty_lines = 0;
        for (; start < end; start += *start == '\'' ? 2 : 1)
            g_string_append_c(text, *start);
    }
    return text;
}

/* fy_token_get_text guesses the size, and then cuts the text or fills it up with stray bytes. */
static GString *library_chunks(struct fy_token *token)
{
    GString *text = g_string_new("");
    struct fy_token_iter *chunks = fy_token_iter_create(token);
    for (const struct fy_iter_chunk *chunk = NULL;
         (chunk = fy_token_iter_chunk_next(chunks, chunk, NULL));)
        g_string_append_len(text, chunk->str, (gssize)chunk->len);
    fy_token_iter_destroy(chunks);
    return text;
}

/* The spaces before the first thing that is not blank. */
static size_t first_indent(const char *text)
{
    const char *first = text + strspn(text, " \n"), *start = first;
    while (start > text && start[-1] == ' ')
        start--;
    return (size_t)(first - start);
}

/* The library's text still tells how far the block is indented, and how it ends. */
static GString *folded(struct fy_token *token, const char *written, char **lines)
{
    g_autoptr(GString) theirs = library_chunks(token);
    if (!theirs->str[strspn(theirs->str, " \n")])
        return g_steal_pointer(&theirs);
    size_t indent = first_indent(written) - first_indent(theirs->str);
    GString *text = g_string_new_len(theirs->str, (gssize)strspn(theirs->str, "\n"));
    unsigned empty_lines = 0;
    const char *previous = NULL;
    for (char **line = lines; *line; line++) {
        if (strlen(*line) <= indent || strspn(*line, " ") < indent) {
            empty_lines++;
            continue;
        }
        const char *content = *line + indent;
        if (previous)
            add_breaks(text, empty_lines, !strchr(" \t", *previous) && !strchr(" \t", *content));
        g_string_append(text, previous = content);
        empty_lines = 0;
    }
    for (size_t end = theirs->len; theirs->str[end - 1] == '\n'; end--)
        g_string_append_c(text, '\n');
    return text;
}

GString *scalar_text(struct fy_token *token, const char *source)
{
    if (!token)
        return g_string_new("");
    enum fy_scalar_style style = fy_token_scalar_style(token);
    if (style != FYSS_SINGLE_QUOTED && style != FYSS_FOLDED)
        return library_chunks(token);
    size_t start = fy_token_start_mark(token)->input_pos, end = fy_token_end_mark(token)->input_pos;
    g_autofree char *written = g_strndup(source + start, end - start);
    g_auto(GStrv) lines = g_strsplit(written, "\n", -1);
    return style == FYSS_FOLDED ? folded(token, written, lines) : single_quoted(lines);
}
