/* The small readers: SQL, RESP and labels. */
#include "wire/postgres/sql.h"
#include "wire/redis/resp.h"
#include "wire/step.h"

#include <criterion/criterion.h>

static void expect_verbs(const char *sql, const char *verbs)
{
    static const char *const names[] = {
        [VERB_OTHER] = "other",        [VERB_DATA] = "data",         [VERB_BEGIN] = "begin",
        [VERB_COMMIT] = "commit",      [VERB_ROLLBACK] = "rollback", [VERB_SAVEPOINT] = "savepoint",
        [VERB_PROCEDURE] = "procedure"};
    g_autoptr(GArray) pieces = sql_pieces(sql);
    g_autoptr(GString) found = g_string_new("");
    for (guint i = 0; i < pieces->len; i++)
        g_string_append_printf(found, "%s%s", i ? " " : "",
                               names[g_array_index(pieces, struct sql_piece, i).verb]);
    cr_expect_str_eq(found->str, verbs, "%s: %s, not %s", sql, found->str, verbs);
}

static struct sql_piece first_piece(const char *sql)
{
    g_autoptr(GArray) pieces = sql_pieces(sql);
    return g_array_index(pieces, struct sql_piece, 0);
}

Test(sql, a_query_is_cut_where_a_transaction_ends)
{
    expect_verbs("", "other");
    expect_verbs("begin; insert into a; COMMIT; select 1;;", "begin commit data");
    expect_verbs("DELETE FROM a; ABORT; (SELECT 1); END", "rollback data commit");
    expect_verbs("ROLLBACK WORK TO s; SELECT 1", "savepoint");
    expect_verbs("PREPARE TRANSACTION 'x'; COMMIT PREPARED 'x'", "commit procedure");
}

Test(sql, a_commit_that_is_quoted_or_nested_cuts_nothing)
{
    expect_verbs("SELECT 'a''; COMMIT', E'\\'; COMMIT', \"; COMMIT\"", "data");
    expect_verbs("SELECT $a$ $$; COMMIT; $a$, $1 -- ; COMMIT", "data");
    expect_verbs("SELECT /* /* */ ; COMMIT */ 1", "data");
    expect_verbs("SELECT '\\', a$b$; COMMIT", "data commit");
    expect_verbs("CREATE FUNCTION f() BEGIN ATOMIC SELECT CASE WHEN a THEN 1 END; END; COMMIT",
                 "data commit");
}

Test(sql, a_column_with_a_keywords_name_hides_no_commit)
{
    expect_verbs("SELECT (t.case), (SELECT 1 AS case) FROM t; COMMIT", "data commit");
}

Test(sql, what_cannot_run_in_a_block_is_never_put_in_one)
{
    expect_verbs("VACUUM", "other");
    expect_verbs("CREATE UNIQUE INDEX CONCURRENTLY ON a (v)", "other");
    expect_verbs("CREATE DATABASE d", "other");
    expect_verbs("CALL p()", "procedure");
    expect_verbs("DO $$BEGIN COMMIT; END$$", "procedure");
    expect_verbs("DO $$BEGIN CALL p(); END$$", "procedure");
    expect_verbs("DO $$BEGIN UPDATE calls SET committed_at = now(); END$$", "data");
    expect_verbs("REFRESH MATERIALIZED VIEW CONCURRENTLY v", "data");
}

Test(sql, the_pieces_of_any_prefix_add_up_to_it)
{
    const char *sql = "BEGIN; SELECT E'\\'', $t$x$t$ FROM \"s\".\"t\" /* /**/ */; COMMIT; -- \n(1";
    for (size_t size = 0; size <= strlen(sql); size++) {
        g_autofree char *prefix = g_strndup(sql, size);
        g_autoptr(GArray) pieces = sql_pieces(prefix);
        size_t end = 0;
        for (guint i = 0; i < pieces->len; i++) {
            cr_assert_eq(g_array_index(pieces, struct sql_piece, i).start, end);
            end += g_array_index(pieces, struct sql_piece, i).size;
        }
        cr_assert_eq(end, size);
    }
}

Test(sql, the_subject_is_the_first_table)
{
    struct sql_piece plain = first_piece("SELECT 1 FROM App.Orders JOIN b");
    struct sql_piece quoted = first_piece("UPDATE \"My Jobs\" SET v = 1");
    cr_expect_str_eq(plain.subject, "orders");
    cr_expect_str_eq(quoted.subject, "My Jobs");
}

Test(sql, the_shape_leaves_out_values)
{
    cr_expect_eq(first_piece("SELECT 1, 'a' FROM t").shape,
                 first_piece("SELECT 2, 'b' FROM t").shape);
    cr_expect_neq(first_piece("SELECT 1 FROM t").shape, first_piece("SELECT 1 FROM u").shape);
}

static enum resp_read read_text(const char *text, size_t size, size_t *left)
{
    g_autofree char *exact = g_memdup2(text, size); /* So that reading past it is caught. */
    struct cursor input = {exact, size};
    enum resp_read result = resp_read(&input, &(struct resp){0});
    *left = input.size;
    return result;
}

Test(resp, a_value_is_partial_until_its_last_byte)
{
    static const char *const values[] = {"+OK\r\n",
                                         "-ERR x\r\n",
                                         ":-1\r\n",
                                         "$-1\r\n",
                                         "*-1\r\n",
                                         "_\r\n",
                                         "#t\r\n",
                                         ",1.5\r\n",
                                         "(123\r\n",
                                         "$0\r\n\r\n",
                                         "$4\r\n\r\n\r\n\r\n",
                                         "!1\r\nx\r\n",
                                         "=5\r\ntxt:a\r\n",
                                         "*2\r\n*0\r\n~1\r\n:1\r\n",
                                         "%1\r\n+k\r\n+v\r\n",
                                         ">1\r\n+x\r\n",
                                         "|1\r\n+k\r\n+v\r\n:1\r\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        size_t whole = strlen(values[i]), left;
        for (size_t size = 0; size < whole; size++)
            cr_assert(read_text(values[i], size, &left) == RESP_PARTIAL && left == size, "%s",
                      values[i]);
        cr_assert(read_text(values[i], whole, &left) == RESP_VALUE && left == 0, "%s", values[i]);
    }
}

Test(resp, bad_types_lengths_and_depths_are_malformed)
{
    g_autoptr(GString) deep = g_string_new("");
    for (int i = 0; i < 10000; i++)
        g_string_append(deep, "*1\r\n");
    const char *values[] = {"?",      "$\r\n", "$-2\r\n", "*1x\r\n", "$18446744073709551617\r\n",
                            deep->str};
    size_t left;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        cr_expect_eq(read_text(values[i], strlen(values[i]), &left), RESP_MALFORMED, "%zu", i);
}

static unsigned shape_of(const char *body)
{
    struct step *step = step_new(STEP_CALL, "", "");
    struct cursor bytes = {body, strlen(body)};
    step_add_row(step, bytes, bytes);
    unsigned shape = step->shape;
    step_free(step);
    return shape;
}

Test(step, a_bodys_structure_is_part_of_the_shape_and_its_values_are_not)
{
    cr_expect_eq(shape_of("{\"at\": 1, \"ids\": [1]}"), shape_of("{\"ids\": [2, 3], \"at\": 2}"));
    cr_expect_eq(shape_of("alive at 1"), shape_of("alive at 2"));
    cr_expect_neq(shape_of("{\"ids\": []}"), shape_of("{\"ids\": [1]}"));
    cr_expect_neq(shape_of("{\"ping\": 1}"), shape_of("{\"order\": 1}"));
    cr_expect_neq(shape_of(""), shape_of("o1"));
}

static void expect_label(const char *name, const char *wanted)
{
    g_autofree char *label = step_label(name);
    cr_expect_str_eq(label, wanted, "%s became %s", name, label);
}

Test(label, generated_ids_are_blanked)
{
    expect_label("reply:123e4567-e89b-12d3-a456-426614174000", "reply:_");
    expect_label("job:1712345678:lock", "job:_:lock");
    expect_label("q.9f86d081884c", "q._");
    expect_label("q.01ARZ3NDEKTSV4RRFFQ69G5FAV", "q._");
}

Test(label, ordinary_names_stay)
{
    expect_label("orders_v2+utf8", "orders_v2+utf8");
    expect_label("decade.2024", "decade.2024");
}

Test(label, is_bounded_and_valid_utf8)
{
    g_autofree char *name = g_strnfill(1000, '\303');
    g_autofree char *label = step_label(name);
    cr_expect(g_utf8_validate(label, -1, NULL) && strlen(label) < 1000);
}
