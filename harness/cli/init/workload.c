/* Guesses a request and its check. It takes all of a POST route, a table of that name and a sink: a
 * request with no check would pass while it tested nothing. */
#include "cli/init/guess.h"

#include <string.h>

#define PATH "(/[\\w/-]*\\w/?)"
#define ROUTES                                                                                     \
    "\\bPOST " PATH                                                                                \
    "[\\s\"]|(?:\\.(?:post|Post|POST)|PostMapping|createContext|HandleFunc)\\(\\s*[\"']" PATH      \
    "[\"']|"                                                                                       \
    "\\.route\\(\\s*[\"']" PATH "[\"'][^)]*POST"

/* A call is about a row if the row's id is a value anywhere in its body. */
#define IS_ABOUT                                                                                   \
    "jsonb_path_exists(c.body, 'strict $.** ? (@ == $id)', jsonb_build_object('id', t.id))"

static bool has_table_with_id(const struct guess *guess, const char *name)
{
    g_autofree char *table = g_strdup_printf(
        "(?i)CREATE\\s+TABLE\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?(?:public\\.)?\"?%s\"?\\s*"
        "\\((?:[^;]*?,)?\\s*\"?id\"?\\s",
        name);
    g_autoptr(GPtrArray) hits = sources_search(guess->sources, "\\.sql$", table);
    return hits->len > 0;
}

void guess_workload(struct guess *guess)
{
    g_autoptr(GPtrArray) routes = sources_search(guess->sources, "", ROUTES);
    EACH (struct hit, route, routes) {
        g_autofree char *table = g_strdelimit(g_path_get_basename(route->text), "-", '_');
        if (guess->sinks->len == 0 || !has_table_with_id(guess, table))
            continue;
        guess->path = guess_own(guess, g_strdup(route->text));
        guess->expected = guess_own(guess, g_strdup_printf("SELECT id FROM %s", table));
        guess->effects = guess_own(
            guess, g_strdup_printf("SELECT t.id FROM %s t, crashwindow.calls c WHERE c.effect AND "
                                   "c.sink = '%s' AND " IS_ABOUT,
                                   table, (char *)guess->sinks->pdata[0]));
        if (guess->replicates && !guess->pending)
            guess->pending =
                guess_own(guess, g_strconcat(guess->expected, " EXCEPT ", guess->effects, NULL));
        return;
    }
}
