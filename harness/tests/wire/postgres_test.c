/* Messages are written as their type and body, joined by "|". In a body, "~" is a NUL and "^N" is
 * the byte N. The type "@" means none, and "!" puts the bytes on the wire as they are. */
#include "talk.h"
#include "wire/postgres/message.h"

static void write_messages(struct evbuffer *bytes, const char *text)
{
    g_auto(GStrv) messages = g_strsplit(text, "|", -1);
    for (char **message = messages; *message; message++) {
        g_autoptr(GString) body = g_string_new("");
        for (const char *at = *message + 1; *at; at++)
            g_string_append_c(body, (char)(*at == '~' ? 0 : *at == '^' ? *++at - '0' : *at));
        uint32_t length = GUINT32_TO_BE((uint32_t)body->len + 4);
        if (**message != '@' && **message != '!')
            evbuffer_add(bytes, *message, 1);
        if (**message != '!')
            evbuffer_add(bytes, &length, sizeof length);
        evbuffer_add(bytes, body->str, body->len);
    }
}

/* Only types, but for a status, an error's code and a query's first word. */
static void read_messages(GString *text, struct cursor bytes)
{
    for (uint64_t type, length; cursor_number(&bytes, 1, &type);) {
        struct message message = {0};
        if (type == 0) { /* A start-up message, whose length begins with this byte. */
            g_string_append_c(text, '@');
            return;
        }
        g_string_append_printf(text, "%s%c", text->len ? " " : "", (char)type);
        if (!cursor_number(&bytes, 4, &length) || !cursor_take(&bytes, length - 4, &message.body))
            return;
        if (type == 'Z')
            g_string_append_c(text, *message.body.at);
        if (type == 'Q')
            g_string_append_printf(text, ":%.*s", (int)strcspn(message.body.at, " ;"),
                                   message.body.at);
        if (type == 'E' && *message.body.at == 'S')
            g_string_append_printf(text, ":%s", message_error_field(&message, 'C'));
    }
}

static const struct notation notation = {write_messages, read_messages};

#define TALK(...) talk(&postgres_protocol, &notation, (const struct move[]){__VA_ARGS__, {END, ""}})

#define STARTUP "@~^3~~user~u~~"
#define NO_ID "D~^1\377\377\377\377"
#define ID "D~^1~~~^17"
#define LOCK "D~^2~~~\020RowExclusiveLock~~~^7table a"
#define FAILURE(code) "ESERROR~VERROR~C" code "~~"
#define EXECUTE(sql) "P~" sql "~~~|B~~~~~~~~|E~~~~~"
#define ASKED "C P B E C C H"

/* clang-format off */
#define CONNECTED                                                                                  \
    {SERVICE, STARTUP}, {PEER_GETS, "@"}, {PEER, "R~~~~|ZI"}, {SERVICE_GETS, "R ZI"}
#define AT_AUTOCOMMIT                                                                              \
    CONNECTED, {SERVICE, "QINSERT INTO a~"}, {PEER_GETS, "Q:BEGIN Q:INSERT"},                      \
    {PEER, "CBEGIN~|ZT|CINSERT 0 1~|ZT"}, {PEER_GETS, "Q:SELECT"},                                 \
    {PEER, ID "|ZT"}, {PEER_GETS, "Q:SELECT"}, {PEER, LOCK "|ZT"},                                 \
    {STOPS, "before commit a"}, {PEER_GETS, ""}, {SERVICE_GETS, ""}
/* clang-format on */

Test(postgres, tls_is_accepted_and_gss_declined_without_the_server)
{
    TALK({SERVICE, "@\004\322\026\060"}, {SERVICE_GETS, "N"}, {SERVICE, "@\004\322\026\057"},
         {SERVICE_GETS, "S"}, {PEER_GETS, ""}, CONNECTED);
}

Test(postgres, a_password_exchange_passes_through)
{
    TALK({SERVICE, STARTUP}, {PEER_GETS, "@"}, {PEER, "R~~~^3"}, {SERVICE_GETS, "R"},
         {SERVICE, "psecret~"}, {PEER_GETS, "p"}, {PEER, "R~~~~|ZI"}, {SERVICE_GETS, "R ZI"});
}

Test(postgres, an_autocommit_is_held_on_both_sides_of_its_commit)
{
    TALK(AT_AUTOCOMMIT, {GO_ON, ""}, {PEER_GETS, "Q:COMMIT"}, {PEER, "CCOMMIT~|ZI"},
         {STOPS, "after commit a"}, {SERVICE_GETS, ""}, {GO_ON, ""}, {SERVICE_GETS, "C ZI"});
}

Test(postgres, a_failed_commit_takes_back_the_completion)
{
    TALK(AT_AUTOCOMMIT, {GO_ON, ""}, {PEER, FAILURE("23505") "|ZI"},
         {STOPS, "after commit a, which did nothing"}, {GO_ON, ""}, {SERVICE_GETS, "E:23505 ZI"});
}

Test(postgres, a_refused_commit_fails_on_the_server)
{
    TALK(AT_AUTOCOMMIT, {REFUSE, ""}, {PEER_GETS, "Q:DECLARE"}, {PEER, "CDECLARE CURSOR~|ZT"},
         {PEER_GETS, "Q:COMMIT"}, {PEER, FAILURE("22012") "|ZI"}, {GO_ON, ""},
         {SERVICE_GETS, "E:53100 ZI"});
}

Test(postgres, an_empty_poll_is_no_step)
{
    TALK(CONNECTED, {SERVICE, "QDELETE FROM a~"}, {PEER, "CBEGIN~|ZT|CDELETE 0~|ZT"},
         {PEER, NO_ID "|ZT"}, {PEER, "CCOMMIT~|ZI"}, {STOPS, ""}, {SERVICE_GETS, "C ZI"});
}

Test(postgres, in_the_extended_protocol_sync_is_the_commit)
{
    TALK(CONNECTED, {SERVICE, EXECUTE("INSERT INTO a") "|S"}, {PEER_GETS, "P B E H"},
         {PEER, "1|2|CINSERT 0 1~"}, {PEER_GETS, ASKED}, {PEER, "3|1|2|" ID "|CSELECT 1~|3|3"},
         {PEER_GETS, ASKED}, {PEER, "3|1|2|" LOCK "|CSELECT 1~|3|3"}, {STOPS, "before commit a"},
         {PEER_GETS, ""}, {GO_ON, ""}, {PEER_GETS, "S"}, {PEER, "ZI"}, {STOPS, "after commit a"},
         {SERVICE_GETS, ""}, {GO_ON, ""}, {SERVICE_GETS, "1 2 C ZI"});
}

Test(postgres, a_flush_before_bind_gets_its_answer)
{
    TALK(CONNECTED, {SERVICE, "P~SELECT $1~~~|DS~|H"}, {PEER_GETS, "P D H"}, {PEER, "1|t~~|n"},
         {SERVICE_GETS, "1 t n"});
}

Test(postgres, after_an_error_nothing_is_asked_until_sync)
{
    TALK(CONNECTED, {SERVICE, EXECUTE("SELECT") "|" EXECUTE("COMMIT") "|S"}, {PEER_GETS, "P B E H"},
         {PEER, FAILURE("42601")}, {PEER_GETS, "P B E S"}, {PEER, "ZI"},
         {SERVICE_GETS, "E:42601 ZI"});
}

Test(postgres, a_notification_is_held_before_the_service_has_it)
{
    TALK(CONNECTED, {PEER, "A~~~^1jobs~hi~"}, {STOPS, "before deliver jobs"}, {SERVICE_GETS, ""},
         {GO_ON, ""}, {STOPS, "after deliver jobs"}, {SERVICE_GETS, "A"});
}

Test(postgres, a_query_in_pieces_is_parsed_whole_first)
{
#define PIECES {SERVICE, "QDELETE FROM a; COMMIT; x~"}
    TALK(CONNECTED, PIECES, {PEER_GETS, "Q:SET"}, {PEER, "NS~~|CSET~|" FAILURE("42704") "|ZI"},
         {PEER_GETS, "Q:BEGIN Q:DELETE"}, {SERVICE_GETS, ""});
    TALK(CONNECTED, PIECES, {PEER_GETS, "Q:SET"}, {PEER, FAILURE("42601~P9") "|ZI"},
         {PEER_GETS, "Q:DELETE"}, {PEER, FAILURE("42601~P1") "|ZI"}, {PEER_GETS, ""},
         {SERVICE_GETS, "E:42601 ZI"});
    TALK(CONNECTED, PIECES, {PEER, FAILURE("57014") "|ZI"}, {PEER_GETS, "Q:SET"},
         {SERVICE_GETS, "E:57014 ZI"});
    TALK(CONNECTED, {SERVICE, "QBEGIN~"}, {PEER, "CBEGIN~|ZT"}, PIECES,
         {PEER, FAILURE("42704") "|ZE"}, {PEER, "CROLLBACK~|CRELEASE~|ZT"},
         {PEER_GETS, "Q:BEGIN Q:SAVEPOINT Q:ROLLBACK Q:DELETE"}, {SERVICE_GETS, "C ZT"});
}

Test(postgres, a_procedure_that_fails_may_have_committed_but_a_rejected_one_has_not)
{
#define CALL(request, answer, edge)                                                                \
    TALK(CONNECTED, {SERVICE, request}, {GO_ON, ""}, {PEER, answer}, {STOPS, "after commit p" edge})
    CALL("QCALL p()~", FAILURE("P0001") "|ZI", "");
    CALL("QCALL p()~", FAILURE("42P01~Win p") "|ZI", "");
    CALL("QCALL p()~", FAILURE("42883") "|ZI", ", which did nothing");
    CALL(EXECUTE("CALL p()"), "1|2|" FAILURE("22012"), "");
    CALL(EXECUTE("CALL p()"), "1|" FAILURE("22P02"), ", which did nothing");
}

#define ANSWERS_TO_A_WRITE {PEER, ID "|ZT"}, {PEER, LOCK "|ZT"}, {STOPS, "before commit a"}
#define UNSYNCED                                                                                   \
    CONNECTED, {SERVICE, EXECUTE("INSERT INTO a")}, {PEER, "1|2|CINSERT 0 1~"},                    \
        {PEER_GETS, "P B E H"}

Test(postgres, a_query_in_place_of_a_sync_is_the_commit)
{
    TALK(UNSYNCED, {SERVICE, "QSHOW x~"}, {PEER, "CBEGIN~|ZT|CSHOW~|ZT"}, ANSWERS_TO_A_WRITE,
         {PEER_GETS, "Q:BEGIN Q:SHOW Q:SELECT Q:SELECT"});
    TALK(UNSYNCED, {SERVICE, "QCOMMIT~"}, {PEER, "CBEGIN~|ZT"}, ANSWERS_TO_A_WRITE,
         {PEER_GETS, "Q:BEGIN Q:SELECT Q:SELECT"});
}

Test(postgres, a_function_call_outside_a_block_is_a_commit)
{
    TALK(CONNECTED, {SERVICE, "F~~~^1~~~~~~"}, {PEER_GETS, "Q:BEGIN F"},
         {PEER, "CBEGIN~|ZT|V~~~~|ZT"}, ANSWERS_TO_A_WRITE, {SERVICE_GETS, ""}, {GO_ON, ""},
         {PEER, "CCOMMIT~|ZI"}, {GO_ON, ""}, {SERVICE_GETS, "V ZI"});
}

Test(postgres, a_newer_protocol_and_its_long_cancel_keys_pass)
{
#define LONG_KEY "~~~^1 a key of more than four bytes"
    TALK({SERVICE, "@~^3~^2user~u~_pq_.x~1~~"}, {PEER, "v~^3~~~~~^1_pq_.x~|R~~~~|K" LONG_KEY "|ZI"},
         {SERVICE_GETS, "v R K ZI"});
    TALK({SERVICE, "@\004\322\026\056" LONG_KEY}, {PEER_GETS, "@"}, {STOPS, ""});
}

#define AT(position) "~~~~~~~^" #position
#define WAL(position, message) "dw" AT(position) AT(0) AT(0) message
#define RELATION(xid) WAL(0, "R" xid "~~~^7public~a~d~^1~v~~~~^7~~~~")
#define ROW(position, xid) WAL(position, "I" xid "~~~^7N~^1t~~~^1x")
#define FLUSHED(position) {SERVICE, "dr" AT(9) AT(position) AT(0) AT(0) "~"}
#define REPLICATING                                                                                \
    CONNECTED, {SERVICE, "QSTART_REPLICATION (publication_names 'p')~"}, {PEER, "W~~~"}

Test(postgres, a_replicated_row_is_acknowledged_only_past_its_commit)
{
    TALK(REPLICATING, {PEER, WAL(2, "B" AT(5)) "|" RELATION("") "|" ROW(2, "") "|" WAL(6, "C")},
         {STOPS, "before deliver a"}, {GO_ON, ""}, {GO_ON, ""}, FLUSHED(2), FLUSHED(5), {STOPS, ""},
         FLUSHED(6), {STOPS, "before ack a"});
}

Test(postgres, rows_that_are_streamed_before_their_commit_are_deliveries)
{
#define XID "~~^1^1"
    TALK(REPLICATING,
         {PEER, WAL(1, "S" XID "^1") "|" RELATION(XID) "|" ROW(2, XID) "|" WAL(3, "E")},
         {STOPS, "before deliver a"}, {GO_ON, ""}, {GO_ON, ""}, {STOPS, ""}, {PEER, ROW(4, "")},
         {STOPS, "before deliver a"});
}

Test(postgres, an_impossible_length_is_malformed)
{
    TALK(CONNECTED, {SERVICE, "!Q~~~^3"}, {STOPS, "malformed"});
    TALK(CONNECTED, {PEER, "!D\177~~~"}, {STOPS, "malformed"});
    TALK({SERVICE, "!GET / HTTP/1.1"}, {STOPS, "malformed"});
}

Test(postgres, survives_messages_in_any_order)
{
    static const char *const pieces[] = {
        "ZI",
        "ZT",
        "ZE",
        "Z",
        ID "|ZT",
        LOCK "|ZT",
        "3|" ID "|3|3",
        "1|2",
        "CINSERT 0 1~",
        "C",
        FAILURE("1"),
        "E",
        "A",
        "A~~~^1c~p~",
        "G",
        "W",
        "c",
        "d",
        "dw~~~~~~~~~~~~~~~~~~~~~~~~I~~~~",
        "dr~~~~~~~~~~~~~~~^9",
        "S",
        "H",
        "F",
        "Q",
        "QSELECT; COMMIT; CALL p()~",
        "P",
        "B",
        "D",
        EXECUTE("COMMIT"),
        EXECUTE("SELECT"),
        EXECUTE("CALL p()"),
    };
    babble(&postgres_protocol, &notation, STARTUP, pieces, G_N_ELEMENTS(pieces));
}
