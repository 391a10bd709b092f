/* Commit and read steps. A transaction that has an id wrote or locked rows, which no empty poll
 * does, and its locks tell the tables. Both are asked last: a question right after BEGIN would
 * break SET TRANSACTION, and one on another connection could not tell whose write it saw. */
#include "wire/postgres/session.h"

#define ASK_ID "SELECT pg_catalog.pg_current_xact_id_if_assigned()"

/* No join with pg_class: planning it costs more than all the rest. */
#define ASK_TABLES                                                                                 \
    "SELECT mode, pg_catalog.pg_describe_object(1259, "                                            \
    "COALESCE(pg_catalog.pg_partition_root(relation), relation), 0) "                              \
    "FROM pg_catalog.pg_lock_status() "                                                            \
    "WHERE pid = pg_catalog.pg_backend_pid() AND mode NOT IN ('AccessShareLock', 'SIReadLock')"

/* The division cannot be folded away, so it fails when it runs. A held cursor runs at commit. */
#define FAIL_NOW "SELECT 1 / (pg_catalog.pg_backend_pid() * 0)"
#define FAIL_AT_COMMIT "DECLARE crashwindow_refusal CURSOR WITH HOLD FOR " FAIL_NOW

/* A name of our own leaves the service's unnamed statement and portal as they are. */
#define NAME "crashwindow"

static void ask(struct session *session, const char *sql,
                void (*on_row)(struct session *, struct cursor), continuation answered)
{
    struct evbuffer *out = session->decoder.to_peer;
    session->on_row = on_row;
    if (!session->extended) {
        message_add_query(out, sql, strlen(sql));
        session_await(session, (struct exchange){UNTIL_READY, true}, answered);
        return;
    }
    g_autoptr(GString) parse = g_string_new_len(NAME, sizeof NAME);
    g_string_append_len(g_string_append(parse, sql), "\0\0", 3);
    MESSAGE_ADD_LITERAL(out, 'C', "S" NAME); /* An error may have left the last one. */
    message_add(out, 'P', parse->str, parse->len);
    MESSAGE_ADD_LITERAL(out, 'B', NAME "\0" NAME "\0\0\0\0\0\0");
    MESSAGE_ADD_LITERAL(out, 'E', NAME "\0\0\0\0");
    MESSAGE_ADD_LITERAL(out, 'C', "P" NAME);
    MESSAGE_ADD_LITERAL(out, 'C', "S" NAME);
    message_add(out, 'H', "", 0);
    session->closes_left = 3;
    session_await(session, (struct exchange){UNTIL_CLOSED, true}, answered);
}

/* NULL for SQL's null. */
static char *read_value(struct cursor *row)
{
    uint64_t size;
    struct cursor value;
    if (!cursor_number(row, 4, &size) || !cursor_take(row, size, &value))
        return NULL;
    return g_strndup(value.at, value.size);
}

static void take_id(struct session *session, struct cursor row)
{
    cursor_take(&row, 2, NULL);
    g_autofree char *id = read_value(&row);
    session->transaction.has_id = id != NULL;
}

static void take_lock(struct session *session, struct cursor row)
{
    cursor_take(&row, 2, NULL);
    g_autofree char *mode = read_value(&row);
    g_autofree char *object = read_value(&row);
    if (!mode || !object || !g_str_has_prefix(object, "table "))
        return;
    const char *schema_end = strrchr(object, '.');
    g_autoptr(GString) name = g_string_new(schema_end ? schema_end + 1 : object + strlen("table "));
    g_string_replace(name, "\"", "", 0);

    struct transaction *transaction = &session->transaction;
    GPtrArray *names =
        g_str_equal(mode, "RowShareLock") ? transaction->locked : transaction->written;
    if (!g_ptr_array_find_with_equal_func(names, name->str, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name->str));
}

void transaction_reset(struct transaction *transaction)
{
    g_ptr_array_set_size(transaction->written, 0);
    g_ptr_array_set_size(transaction->locked, 0);
    *transaction =
        (struct transaction){.written = transaction->written, .locked = transaction->locked};
}

void transaction_note_statement(struct session *session)
{
    enum verb verb = session->statement.verb;
    /* A piece that opens a block may hold other statements too. */
    session->transaction.touched |= verb != VERB_COMMIT && verb != VERB_ROLLBACK &&
                                    (verb != VERB_OTHER || session->status == 'T');
    session->transaction.shape = session->transaction.shape * 31 + session->statement.shape;
}

static void finish(struct session *session)
{
    session->resume = session->after_commit;
}

static void send_and_finish(struct session *session)
{
    session_send_parked(session, finish);
}

static void commit_answered(struct session *session)
{
    struct step *step = session->decoder.step;
    bool keeps_earlier_commits = !step->refusable && !session->rejected; /* A procedure does. */
    step->did_nothing = session->failed && !keeps_earlier_commits;
    session_stop_at(session, DECODE_AFTER, finish);
}

static void send_commit(struct session *session)
{
    session->on_row = NULL;
    session_send_parked(session, commit_answered);
}

static void begin_commit(struct session *session, const char *label, bool refusable)
{
    struct step *step = decoder_begin_step(&session->decoder, STEP_COMMIT, label, "");
    step->shape = session->transaction.shape;
    step->refusable = refusable;
    session_stop_at(session, DECODE_BEFORE, send_commit);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void tables_known(struct session *session)
{
    if (session->failed) {
        send_and_finish(session);
        return;
    }
    struct transaction *transaction = &session->transaction;
    GPtrArray *names = transaction->written->len ? transaction->written : transaction->locked;
    g_ptr_array_sort(names, compare_names);
    g_autoptr(GString) label = g_string_new(names->len ? "" : "catalog");
    EACH (char, name, names)
        g_string_append_printf(label, "%s%s", name_index ? "+" : "", name);
    begin_commit(session, label->str, true);
}

static void read_arrived(struct session *session)
{
    session_stop_at(session, DECODE_AFTER, session->after_read);
}

/* What is not committed is seen by nobody, so a read has no window before it. */
void transaction_read(struct session *session, continuation then)
{
    if (session->failed || !session->transaction.found_rows) {
        session->resume = then;
        return;
    }
    session->transaction.found_rows = false;
    const char *subject = session->statement.subject;
    struct step *step =
        decoder_begin_step(&session->decoder, STEP_READ, *subject ? subject : "select", "");
    step->shape = session->statement.shape;
    step->refusable = true;
    session->after_read = then;
    session_stop_at(session, DECODE_BEFORE, read_arrived);
}

static void id_known(struct session *session)
{
    if (session->transaction.has_id && !session->failed)
        ask(session, ASK_TABLES, take_lock, tables_known);
    else
        transaction_read(session, send_and_finish);
}

void transaction_end(struct session *session, continuation then)
{
    session->after_commit = then;
    if (session->transaction.touched && session->status != 'E' && !session->failed)
        ask(session, ASK_ID, take_id, id_known);
    else
        send_and_finish(session);
}

void transaction_call(struct session *session, continuation then)
{
    session->after_commit = then;
    begin_commit(session, *session->statement.subject ? session->statement.subject : "procedure",
                 false);
}

static void fail_commit(struct session *session)
{
    ask(session, FAIL_AT_COMMIT, NULL, send_commit);
}

static void fail_read(struct session *session)
{
    buffer_clear(session->completion);
    ask(session, FAIL_NOW, NULL, session->after_read);
}

/* The transaction really aborts; only the error's text is replaced. */
void transaction_refuse(struct session *session)
{
    session->refusing = true;
    session->resume = session->decoder.step->kind == STEP_COMMIT ? fail_commit : fail_read;
}
