/* The names and patterns. Text is matched as bytes, since it need not be UTF-8. */
#include "model/secret_syntax.h"

#include <string.h>

#define WORDS                                                                                      \
    "pass(?:word|wd|phrase|code)s?|(?<![a-z])pwd|secrets?|token|jwt|credentials?|"                 \
    "signature(?:-256)?|"                                                                          \
    "session[-_]?id|(?:api|access|secret|private|signing|encryption|auth|master|account)[-_]?key"
#define NAME "(?:" WORDS "|password[-_]?(?:hash|digest|confirmation))"
#define HEADER "(?:authorization|cookies?|\\bx-auth|\\bx-session)"

/* JSON inside JSON escapes its quotes, and a row as text doubles them. A value that was cut short
 * has no closing quote. */
#define QUOTED                                                                                     \
    "\\\\+\"((?:[^\\\\\\n]++|\\\\++(?!\"))*+)|\"\"([^\"\\s,}][^\"\\n]*+)|"                         \
    "\"((?:[^\"\\\\\\n]++|\\\\.)*+)|[bE]?'((?:[^'\\\\\\n]++|\\\\.|'')*+)"
#define ASSIGNED "\\\\*+[\"']{0,2}[ \\t]*+(?:=>|:=|[:=])[ \\t]*+"

/* In each, the last group that takes part is the secret. None may read to the end of a long text
 * from each of many starts: bodies of megabytes pass through them. */
static const char *const patterns[] = {
    HEADER ASSIGNED "\\[?(?:" QUOTED "|([^\\r\\n]++))",
    NAME ASSIGNED "\\[?(?:" QUOTED "|(?![{(])((?:[,;)}\\]]*+[^\\s\"'&,;)}\\]]++)++))",
    "(?:" NAME "|" HEADER ")[\"'], ?(?:" QUOTED ")(?=[\"'][)\\]]|\\z)",
    "(?<![\\w-])--[\\w-]*?" NAME "[ \\t]++(?:" QUOTED "|([^\\s-]\\S*+))",
    "(?<!\\S)(?:-u|--user)[ =]['\"]?[^\\s:]++:([^\\s'\"]++)",
    "\\bbearer[ \\t]++(?!tokens?\\b)([\\w.~+/=-]{4,})",
    "(?-i)\\bBasic (?![A-Z]?[a-z]++\\b)([A-Za-z0-9+/]{8,}=*)",
    "://[^\\s:/@\"']*+:(?:([^\\s/\"]+)@|(?!\\d++[/?])([^\\s@\":]++)@|(?!\\d*+…)([^\\s/\"]+?)…)",
    "(?:password|identified by|\\bcrypt\\()[ \\t]*+(?:E?'((?:[^']++|'')*+)|\\$\\w*+\\$([^$]*+))",
    "PRIVATE KEY-----((?:[^-]++|-(?!----))++)",
    "(?-i)(?<![\\w-])(eyJ[\\w-]{8,}+\\.[\\w.-]*+|(?:whsec|[sr]k_live|[sr]k_test|gh[pousr])_[\\w+/"
    "=]{6,}+|"
    "xox[abprs]-[\\w-]{8,}+|AKIA[A-Z0-9]{16})",
};

/* Compiles each pattern once. */
static GRegex *compiled(GRegex **regex, const char *pattern)
{
    if (!*regex)
        *regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
    g_assert(*regex);
    return *regex;
}

bool secret_is_member(const char *name)
{
    static GRegex *regex;
    return g_regex_match(compiled(&regex, "(?:" NAME "|" HEADER "|(?<![a-z])pass)\\z"), name, 0,
                         NULL);
}

bool secret_is_variable(const char *name)
{
    static GRegex *secret, *harmless;
    compiled(&secret, "secret|passw|token|credential|" NAME "\\z|" HEADER "\\z|"
                      "(?<![a-z])(?:keys?|pass|pw|auth|salt|pepper|hmac)(?:_?(?:\\d+|base64|b64|"
                      "hex|old|new))?\\z");
    compiled(&harmless, "^(?:old)?pwd\\z|(?:idempotency|routing|partition|public|stream)_?key\\z|"
                        "_(?:file|path|dir|url|uri|name|header|ttl|seconds|ms|length|enabled)\\z");
    return g_regex_match(secret, name, 0, NULL) && !g_regex_match(harmless, name, 0, NULL);
}

/* Returns where the literal that opens at `quote` ends: at its closing quote, if it has one. */
static const char *literal_end(const char *quote)
{
    const char *at = quote + 1;
    while (*(at = strchrnul(at, '\'')) && at[1] == '\'')
        at += 2;
    return at;
}

/* `at` follows VALUES. Only its place in the row tells that a literal is a password. */
static void find_in_rows(const char *at, char **columns, secret_found found, void *context)
{
    guint count = g_strv_length(columns), column = 0;
    for (int depth = 0; *at && (depth > 0 || strchr("(, \t\r\n", *at)); at++) {
        depth += (*at == '(') - (*at == ')');
        column = depth == 0 ? 0 : column + (depth == 1 && *at == ',');
        if (*at != '\'')
            continue;
        const char *end = literal_end(at);
        if (column < count && secret_is_member(columns[column]))
            found(at + 1, end - at - 1, context);
        at = *end ? end : end - 1;
    }
}

static void find_in_inserts(const char *text, secret_found found, void *context)
{
    static GRegex *regex;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(compiled(&regex, "\\(([^()]*+)\\)\\s*+values"), text, 0, &match);
    for (int end; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, NULL, &end);
         g_match_info_next(match, NULL)) {
        g_autofree char *list = g_match_info_fetch(match, 1);
        g_auto(GStrv) columns = g_strsplit(g_strdelimit(list, "\"", ' '), ",", -1);
        for (char **column = columns; *column; column++)
            g_strstrip(*column);
        find_in_rows(text + end, columns, found, context);
    }
}

/* Nearly all text holds no secret, and one look at it costs less than one for each pattern. */
static bool may_hold_one(const char *text)
{
    static GRegex *regex;
    return g_regex_match(compiled(&regex, "pass|pwd|secret|token|jwt|credential|signature|session|"
                                          "key|auth|cookie|bearer|basic |://|-u|crypt|"
                                          "identified|eyJ|whsec_|k_live|k_test|gh._|xox|AKIA"),
                         text, 0, NULL);
}

void secret_syntax_find(const char *text, secret_found found, void *context)
{
    static GRegex *regexes[G_N_ELEMENTS(patterns)];
    if (!may_hold_one(text))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(compiled(&regexes[i], patterns[i]), text, 0, &match);
        for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL))
            if (g_match_info_fetch_pos(match, g_match_info_get_match_count(match) - 1, &start,
                                       &end))
                found(text + start, end - start, context);
    }
    find_in_inserts(text, found, context);
}
