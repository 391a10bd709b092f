#include "wire/postgres/sql.h"

#include "wire/cursor.h"

#include <string.h>

enum token_kind { TOKEN_END, TOKEN_WORD, TOKEN_NAME, TOKEN_LITERAL, TOKEN_MARK };

struct token {
    enum token_kind kind;
    const char *at;
    size_t size;
};

static bool starts_word(char c)
{
    return g_ascii_isalpha(c) || c == '_' || (c & 0x80);
}

static const char *past_blanks(const char *at)
{
    for (unsigned depth = 0; *at;) {
        if (at[0] == '/' && at[1] == '*') {
            depth++;
            at += 2;
        } else if (depth && at[0] == '*' && at[1] == '/') {
            depth--;
            at += 2;
        } else if (depth || g_ascii_isspace(*at)) {
            at++;
        } else if (at[0] == '-' && at[1] == '-') {
            at += strcspn(at, "\r\n");
        } else {
            break;
        }
    }
    return at;
}

static const char *past_quoted(const char *at, bool backslash_escapes)
{
    char quote = *at++;
    for (; *at; at++) {
        if ((backslash_escapes && *at == '\\' && at[1]) || (*at == quote && at[1] == quote))
            at++;
        else if (*at == quote)
            return at + 1;
    }
    return at;
}

/* NULL unless `at` opens a $tag$ string. */
static const char *past_dollar_quoted(const char *at)
{
    const char *body = at + 1;
    while (starts_word(*body) || (body > at + 1 && g_ascii_isdigit(*body)))
        body++;
    if (*body++ != '$')
        return NULL;
    g_autofree char *tag = g_strndup(at, (size_t)(body - at));
    const char *end = strstr(body, tag);
    return end ? end + strlen(tag) : body + strlen(body);
}

static struct token next_token(const char **text)
{
    const char *at = past_blanks(*text), *end = NULL;
    enum token_kind kind = TOKEN_LITERAL;
    if (!*at) {
        kind = TOKEN_END;
        end = at;
    } else if ((*at == 'e' || *at == 'E') && at[1] == '\'') {
        end = past_quoted(at + 1, true);
    } else if (*at == '\'' || *at == '"') {
        kind = *at == '"' ? TOKEN_NAME : TOKEN_LITERAL;
        end = past_quoted(at, false);
    } else if (starts_word(*at)) {
        kind = TOKEN_WORD;
        for (end = at; starts_word(*end) || g_ascii_isdigit(*end) || *end == '$';)
            end++;
    } else if (g_ascii_isdigit(*at)) {
        end = at + strspn(at, "0123456789.");
    } else if (*at != '$' || !(end = past_dollar_quoted(at))) {
        kind = TOKEN_MARK;
        end = at + 1;
    }
    *text = end;
    return (struct token){kind, at, (size_t)(end - at)};
}

static bool is_one_of(struct token token, const char *words)
{
    return token.kind == TOKEN_WORD &&
           cursor_is_one_of((struct cursor){token.at, token.size}, words);
}

static bool is_mark(struct token token, char mark)
{
    return token.kind == TOKEN_MARK && *token.at == mark;
}

static enum verb verb_of(struct token first, struct token second)
{
    static const struct {
        const char *first, *second;
        enum verb verb;
    } verbs[] = {
        {" commit ", " prepared ", VERB_PROCEDURE},
        {" rollback ", " prepared ", VERB_OTHER},
        {" prepare ", " transaction ", VERB_COMMIT},
        {" commit end ", NULL, VERB_COMMIT},
        {" rollback abort ", NULL, VERB_ROLLBACK},
        {" begin start ", NULL, VERB_BEGIN},
        {" savepoint release ", NULL, VERB_SAVEPOINT},
        {" call ", NULL, VERB_PROCEDURE},
        {" create alter drop ", " database tablespace system subscription ", VERB_OTHER},
        {" select insert update delete merge with values table execute copy truncate do create "
         "alter drop refresh explain grant revoke comment fetch notify ",
         NULL, VERB_DATA},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (is_one_of(first, verbs[i].first) &&
            (!verbs[i].second || is_one_of(second, verbs[i].second)))
            return verbs[i].verb;
    return is_mark(first, '(') ? VERB_DATA : VERB_OTHER;
}

/* The code of a DO is in any language, so only its words are looked at. */
static bool may_commit(struct token code)
{
    const char *end = code.at + code.size;
    for (struct token word = {TOKEN_WORD, code.at, 0}; word.at < end; word.at += word.size + 1) {
        for (word.size = 0; word.at + word.size < end && starts_word(word.at[word.size]);)
            word.size++;
        if (is_one_of(word, " commit rollback call "))
            return true;
    }
    return false;
}

/* Later words can change what the first ones mean. */
static void refine(struct sql_piece *piece, struct token first, struct token previous,
                   struct token token)
{
    if (piece->verb == VERB_ROLLBACK && is_one_of(token, " to "))
        piece->verb = VERB_SAVEPOINT;
    else if (piece->verb != VERB_DATA)
        piece->chains |= is_one_of(token, " chain ") && is_one_of(previous, " and ");
    else if (is_one_of(token, " concurrently ") && is_one_of(first, " create alter drop "))
        piece->verb = VERB_OTHER;
    else if (token.kind == TOKEN_LITERAL && is_one_of(first, " do ") && may_commit(token))
        piece->verb = VERB_PROCEDURE;
}

/* Reads `schema.name` from `text` and keeps the last part. */
static void read_subject(const char *text, char *subject)
{
    do {
        struct token name = next_token(&text);
        bool quoted = name.kind == TOKEN_NAME && name.size >= 2;
        if (!quoted && name.kind != TOKEN_WORD)
            return;
        size_t size = MIN(name.size - (quoted ? 2 : 0), SQL_NAME_BYTES - 1);
        for (size_t i = 0; i < size; i++)
            subject[i] = (char)(quoted ? name.at[i + 1] : g_ascii_tolower(name.at[i]));
        subject[size] = '\0';
    } while (is_mark(next_token(&text), '.'));
}

/* Semicolons inside parentheses (rules) or BEGIN ATOMIC (functions) do not end a statement. */
static int nesting_change(struct token previous, struct token token, int depth)
{
    if (token.kind == TOKEN_WORD && (is_mark(previous, '.') || is_one_of(previous, " as ")))
        return 0; /* There a keyword is a name. */
    if (is_mark(token, '(') || (depth > 0 && is_one_of(token, " case ")) ||
        (is_one_of(token, " atomic ") && is_one_of(previous, " begin ")))
        return 1;
    return depth > 0 && (is_mark(token, ')') || is_one_of(token, " end ")) ? -1 : 0;
}

/* False if only blanks and empty statements are left. */
static bool read_statement(const char **text, struct sql_piece *piece)
{
    struct token first;
    do
        first = next_token(text);
    while (is_mark(first, ';'));
    if (first.kind == TOKEN_END)
        return false;
    const char *ahead = *text;
    *piece = (struct sql_piece){.verb = verb_of(first, next_token(&ahead))};

    int depth = 0;
    for (struct token token = first, previous = {0};
         token.kind != TOKEN_END && (depth > 0 || !is_mark(token, ';'));
         previous = token, token = next_token(text)) {
        depth += nesting_change(previous, token, depth);
        refine(piece, first, previous, token);
        if (!*piece->subject && is_one_of(token, " from into update call "))
            read_subject(*text, piece->subject);
        for (size_t i = 0; token.kind == TOKEN_WORD && i < token.size; i++)
            piece->shape = piece->shape * 33 + (g_ascii_isdigit(token.at[i]) ? 0 : token.at[i]);
    }
    return true;
}

static bool controls_transaction(enum verb verb)
{
    return verb == VERB_BEGIN || verb == VERB_ROLLBACK || verb == VERB_SAVEPOINT;
}

/* Several statements in one query are an implicit block, where a procedure cannot commit. */
static void join(struct sql_piece *run, const struct sql_piece *statement)
{
    if (controls_transaction(statement->verb))
        run->verb = statement->verb;
    else if (!controls_transaction(run->verb) &&
             (run->verb != VERB_OTHER || statement->verb != VERB_OTHER))
        run->verb = VERB_DATA;
    run->size += statement->size;
    run->shape = run->shape * 31 + statement->shape;
    if (!*run->subject)
        g_strlcpy(run->subject, statement->subject, sizeof run->subject);
}

GArray *sql_pieces(const char *text)
{
    GArray *pieces = g_array_new(false, true, sizeof(struct sql_piece));
    struct sql_piece statement, *last = NULL;
    for (const char *at = text, *start = text; read_statement(&at, &statement); start = at) {
        statement.start = (size_t)(start - text);
        statement.size = (size_t)(at - start);
        if (last && last->verb != VERB_COMMIT && last->verb != VERB_ROLLBACK &&
            statement.verb != VERB_COMMIT) {
            join(last, &statement);
            continue;
        }
        g_array_append_val(pieces, statement);
        last = &g_array_index(pieces, struct sql_piece, pieces->len - 1);
    }
    if (!last) {
        g_array_set_size(pieces, 1);
        last = &g_array_index(pieces, struct sql_piece, 0);
    }
    last->size = strlen(text) - last->start;
    return pieces;
}
