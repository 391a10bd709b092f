/* A conversation is a list of frames by name. Their bytes are written out from the specification,
 * since the decoder reads them with librabbitmq. */
#include "talk.h"

#include "wire/amqp/message.h"

/* In a payload, 'text' has its length in front, and <text> has not. */
static const struct frame {
    const char *name;
    uint8_t type, channel;
    const char *payload;
} frames[] = {
    {"start", 1, 0, "000a 000a 00 09 00000000 00000005 <PLAIN> 00000005 <en_US>"},
    {"login", 1, 0, "000a 000b 00000004 'a' 74 01 'AMQPLAIN' 00000002 <me> 'en_US'"},
    {"our-login", 1, 0,
     "000a 000b 00000004 'a' 74 01 'PLAIN' 0000000d 00 <guest> 00 <secret> 'en_US'"},
    {"tune", 1, 0, "000a 001e 07ff 00020000 003c"},
    {"tune-ok", 1, 0, "000a 001f 07ff 00020000 003c"},
    {"tune-ok-no-beats", 1, 0, "000a 001f 07ff 00020000 0000"},
    {"blocked", 1, 0, "000a 003c 'disk'"},
    {"shut", 1, 0, "000a 0032 0140 'CONNECTION_FORCED' 0000 0000"},
    {"unknown", 1, 0, "000a 00f0 'new'"},
    {"beat", 8, 0, ""},
    {"open", 1, 1, "0014 000a ''"},
    {"open-ok", 1, 1, "0014 000b 00000000"},
    {"not-found", 1, 1, "0014 0028 0194 'NOT_FOUND' 0028 000a"},
    {"partial-tx", 1, 1, "0014 0028 0196 'PRECONDITION_FAILED - partial tx completion' 005a 0014"},
    {"close-ok", 1, 1, "0014 0029"},
    {"probe", 1, 1, "0028 000a 0000 'amq.direct' 'direct' 01 00000000"},
    {"probe@2", 1, 2, "0028 000a 0000 'amq.direct' 'direct' 01 00000000"},
    {"failing-probe", 1, 1, "0028 000a 0000 'amq.crashwindow.nowhere' 'direct' 01 00000000"},
    {"declare-ok", 1, 1, "0028 000b"},
    {"declare-ok@2", 1, 2, "0028 000b"},
    {"queue", 1, 1, "0032 000a 0000 'jobs' 02 00000000"},
    {"queue-no-wait", 1, 1, "0032 000a 0000 'jobs' 12 00000000"},
    {"queue-ok", 1, 1, "0032 000b 'jobs' 00000000 00000000"},
    {"consume-auto", 1, 1, "003c 0014 0000 'jobs' '' 02 00000000"},
    {"consume-ok", 1, 1, "003c 0015 'c'"},
    {"publish", 1, 1, "003c 0028 0000 '' 'jobs' 00"},
    {"publish@2", 1, 2, "003c 0028 0000 'fan' '' 00"},
    {"publish-reply", 1, 1, "003c 0028 0000 '' 'amq.gen-JzTYxBRgKO-HjmUJjw' 00"},
    {"publish-nowhere", 1, 1, "003c 0028 0000 '' 'amq.crashwindow.nowhere' 00"},
    {"return", 1, 1, "003c 0032 0138 'NO_ROUTE' '' 'jobs'"},
    {"deliver1", 1, 1, "003c 003c 'c' 0000000000000001 00 '' 'jobs'"},
    {"deliver2", 1, 1, "003c 003c 'c' 0000000000000002 01 '' 'mail'"},
    {"get", 1, 1, "003c 0046 0000 'jobs' 00"},
    {"got1", 1, 1, "003c 0047 0000000000000001 00 '' 'jobs' 00000000"},
    {"got-none", 1, 1, "003c 0048 ''"},
    {"ack1", 1, 1, "003c 0050 0000000000000001 00"},
    {"ack2", 1, 1, "003c 0050 0000000000000002 00"},
    {"ack-all", 1, 1, "003c 0050 0000000000000000 01"},
    {"reject1", 1, 1, "003c 005a 0000000000000001 00"},
    {"nack1", 1, 1, "003c 0078 0000000000000001 00"},
    {"requeue-to-2", 1, 1, "003c 0078 0000000000000002 03"},
    {"confirms", 1, 1, "0055 000a 01"},
    {"tx", 1, 1, "005a 000a"},
    {"tx-ok", 1, 1, "005a 000b"},
    {"commit", 1, 1, "005a 0014"},
    {"commit-ok", 1, 1, "005a 0015"},
    {"rollback", 1, 1, "005a 001e"},
    {"rollback-ok", 1, 1, "005a 001f"},
    {"cut-short", 1, 1, "003c 0028 0000 09"},
    {"empty", 2, 1, "003c 0000 0000000000000000 0000"},
    {"head", 2, 1, "003c 0000 0000000000000002 0000"},
    {"head@2", 2, 2, "003c 0000 0000000000000002 0000"},
    /* Headers, an expiration and a message-id. */
    {"rich-head", 2, 1,
     "003c 0000 0000000000000002 2180 00000027 's' 53 00000001 <x> 'n' 6c fffffffffffffffe "
     "'d' 41 0000000d 46 00000004 'y' 74 01 56 62 ff 56 '5000' 'm1'"},
    {"{", 3, 1, "<{>"},
    {"}", 3, 1, "<}>"},
    {"{}", 3, 1, "<{}>"},
    {"{}@2", 3, 2, "<{}>"},
};

static GString *bytes_of(const struct frame *frame)
{
    GString *bytes =
        g_string_new_len((char[]){(char)frame->type, 0, (char)frame->channel, 0, 0, 0, 0}, 7);
    for (const char *at = frame->payload; *at; at++) {
        const char *end = *at == '\'' ? strchr(at + 1, '\'') : *at == '<' ? strchr(at, '>') : NULL;
        if (*at == '\'')
            g_string_append_c(bytes, (char)(end - at - 1));
        if (end) {
            g_string_append_len(bytes, at + 1, end - at - 1);
            at = end;
        } else if (*at != ' ') {
            g_string_append_c(
                bytes, (char)(g_ascii_xdigit_value(at[0]) << 4 | g_ascii_xdigit_value(at[1])));
            at++;
        }
    }
    bytes->str[6] = (char)(bytes->len - 7);
    return g_string_append_c(bytes, '\xce');
}

#define GREETING "AMQP\0\0\11\1"

/* A word that names no frame stands for itself. */
static void write_frames(struct evbuffer *to, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        g_autoptr(GString) bytes = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(frames); i++)
            if (g_str_equal(frames[i].name, *word))
                bytes = bytes_of(&frames[i]);
        if (!bytes)
            bytes =
                g_str_equal(*word, "hello") ? g_string_new_len(GREETING, 8) : g_string_new(*word);
        evbuffer_add(to, bytes->str, bytes->len);
    }
}

static bool take(struct cursor *bytes, const char *start, size_t size)
{
    return bytes->size >= size && memcmp(bytes->at, start, size) == 0 &&
           cursor_take(bytes, size, NULL);
}

static void read_frames(GString *text, struct cursor bytes)
{
    while (bytes.size > 0) {
        const char *name = take(&bytes, GREETING, 8) ? "hello" : NULL;
        for (size_t i = 0; !name && i < G_N_ELEMENTS(frames); i++) {
            g_autoptr(GString) frame = bytes_of(&frames[i]);
            name = take(&bytes, frame->str, frame->len) ? frames[i].name : NULL;
        }
        g_string_append(text, text->len ? " " : "");
        if (name)
            g_string_append(text, name);
        else
            g_string_append_printf(text, "%02x", (uint8_t)*bytes.at);
        cursor_take(&bytes, !name, NULL);
    }
}

static const struct notation notation = {write_frames, read_frames};
static struct amqp_shared shared = {.password = "secret"};
static struct protocol protocol;

static void open_with_shared(struct decoder *decoder)
{
    amqp_protocol.open(decoder);
    decoder->shared = &shared;
}

static void set_up(void)
{
    shared.expiries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    protocol = amqp_protocol;
    protocol.open = open_with_shared;
}

TestSuite(amqp, .init = set_up);

#define TALK_RAW(...) talk(&protocol, &notation, (const struct move[]){__VA_ARGS__, {END, ""}})
#define TALK(...) TALK_RAW({SERVICE, "hello"}, {PEER_GETS, "hello"}, __VA_ARGS__)
#define PUBLISH "publish head {}"
#define DELIVERED(frames)                                                                          \
    {PEER, frames}, {GO_ON, ""}, {GO_ON, ""},                                                      \
    {                                                                                              \
        SERVICE_GETS, frames                                                                       \
    }
#define TRANSACTIONAL {SERVICE, "tx"}, {PEER_GETS, "tx"}, {PEER, "tx-ok"}, {SERVICE_GETS, "tx-ok"}

Test(amqp, the_broker_gets_our_password_and_no_heartbeats)
{
    TALK({PEER, "start"}, {SERVICE, "login"}, {PEER_GETS, "our-login"}, {PEER, "tune"},
         {SERVICE_GETS, "start tune"}, {SERVICE, "tune-ok beat open"},
         {PEER_GETS, "tune-ok-no-beats open"});
}

Test(amqp, confirmed_publishes_go_one_at_a_time)
{
    TALK({SERVICE, "confirms publish head { } " PUBLISH}, {STOPS, "before publish jobs"},
         {PEER_GETS, "confirms"}, {GO_ON, ""}, {PEER_GETS, "publish head { }"}, {STOPS, ""},
         {PEER, "ack1"}, {STOPS, "after publish jobs"}, {SERVICE_GETS, ""}, {GO_ON, ""},
         {SERVICE_GETS, "ack1"}, {STOPS, "before publish jobs"}, {PEER_GETS, ""});
}

Test(amqp, without_confirms_a_question_of_ours_shows_when_it_has_arrived)
{
    TALK({SERVICE, "queue publish empty"}, {GO_ON, ""}, {PEER_GETS, "queue publish empty probe"},
         {PEER, "queue-ok"}, {STOPS, ""}, {PEER, "declare-ok"}, {STOPS, "after publish jobs"},
         {GO_ON, ""}, {SERVICE_GETS, "queue-ok"});
}

Test(amqp, channels_may_interleave_their_frames)
{
    TALK({SERVICE, "publish publish@2 head { beat head@2 {}@2 }"}, {STOPS, "before publish fan"},
         {GO_ON, ""}, {PEER_GETS, "publish@2 head@2 {}@2 probe@2"}, {PEER, "declare-ok@2"},
         {GO_ON, ""}, {STOPS, "before publish jobs"}, {GO_ON, ""},
         {PEER_GETS, "publish head { } probe"});
}

Test(amqp, a_name_that_the_broker_made_up_is_no_label)
{
    TALK({SERVICE, "publish-reply empty"}, {STOPS, "before publish amq.gen-"});
}

Test(amqp, what_the_broker_turns_away_did_nothing)
{
    static const char *const answers[] = {"nack1", "return head {} ack1", "not-found", "shut"};
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
        TALK({SERVICE, "confirms " PUBLISH}, {GO_ON, ""}, {PEER, answers[i]},
             {STOPS, "after publish jobs, which did nothing"}, {SERVICE_GETS, ""}, {GO_ON, ""},
             {SERVICE_GETS, answers[i]});
}

Test(amqp, a_closed_channel_takes_no_steps_until_it_is_open_again)
{
    TALK({SERVICE, "confirms"}, {PEER, "not-found"}, {SERVICE, PUBLISH " close-ok open"},
         {STOPS, ""}, {PEER_GETS, "confirms " PUBLISH " close-ok open"}, {PEER, "open-ok"},
         {SERVICE, PUBLISH}, {GO_ON, ""}, {PEER_GETS, PUBLISH " probe"});
}

Test(amqp, a_refused_publish_keeps_its_number_and_gets_a_nack)
{
    TALK({SERVICE, "confirms " PUBLISH " " PUBLISH}, {REFUSE, ""},
         {PEER_GETS, "confirms publish-nowhere empty"}, {PEER, "ack1"}, {GO_ON, ""},
         {SERVICE_GETS, "nack1"}, {GO_ON, ""}, {PEER, "ack2"}, {GO_ON, ""}, {SERVICE_GETS, "ack2"});
}

Test(amqp, without_confirms_a_refusal_is_silent)
{
    TALK({SERVICE, PUBLISH}, {REFUSE, ""}, {PEER_GETS, "probe"}, {PEER, "declare-ok"}, {GO_ON, ""},
         {SERVICE_GETS, ""});
}

Test(amqp, a_delivery_is_acknowledged_under_its_own_label)
{
    TALK({PEER, "deliver1 head {}"}, {STOPS, "before deliver jobs"}, {SERVICE_GETS, ""},
         {GO_ON, ""}, {STOPS, "after deliver jobs"}, {SERVICE_GETS, "deliver1 head {}"},
         {GO_ON, ""}, DELIVERED("deliver2 empty"), {SERVICE, "ack2"}, {STOPS, "before ack mail"},
         {GO_ON, ""}, {PEER_GETS, "ack2 probe"}, {PEER, "declare-ok"}, {STOPS, "after ack mail"},
         {GO_ON, ""}, {SERVICE, "ack2"}, {STOPS, ""}, {PEER_GETS, "ack2"});
}

Test(amqp, a_confirm_overtakes_the_deliveries_that_came_before_it)
{
    TALK({SERVICE, "confirms " PUBLISH}, {GO_ON, ""}, {PEER, "deliver1 head {} ack1"},
         {STOPS, "after publish jobs"}, {GO_ON, ""}, {SERVICE_GETS, "ack1"},
         {STOPS, "before deliver jobs"});
}

Test(amqp, a_poll_is_a_step_only_if_it_finds_something)
{
    TALK({SERVICE, "get"}, {PEER, "got-none"}, {STOPS, ""}, {SERVICE, "get"},
         {PEER, "got1 head {}"}, {STOPS, "before deliver jobs"}, {GO_ON, ""}, {GO_ON, ""},
         {SERVICE, "reject1"}, {STOPS, "before ack jobs"});
}

Test(amqp, what_was_acknowledged_automatically_is_not_acknowledged_again)
{
    TALK({SERVICE, "consume-auto"}, {PEER, "consume-ok"}, {SERVICE_GETS, "consume-ok"},
         DELIVERED("deliver1 empty"), {SERVICE, "ack-all"}, {STOPS, ""});
}

Test(amqp, a_transaction_is_one_step_at_its_commit)
{
    TALK(TRANSACTIONAL, DELIVERED("deliver2 empty"), {SERVICE, "ack2 " PUBLISH " commit"},
         {STOPS, "before publish jobs"}, {PEER_GETS, "ack2 " PUBLISH}, {GO_ON, ""},
         {PEER_GETS, "commit"}, {PEER, "commit-ok"}, {STOPS, "after publish jobs"},
         {SERVICE_GETS, ""}, {GO_ON, ""}, {SERVICE_GETS, "commit-ok"}, {SERVICE, "commit"},
         {STOPS, ""});
}

Test(amqp, a_rollback_takes_publishes_and_acks_back)
{
    TALK(TRANSACTIONAL, DELIVERED("deliver2 empty"), {SERVICE, "ack2 " PUBLISH " rollback"},
         {PEER, "rollback-ok"}, {SERVICE, "ack2 commit"}, {STOPS, "before ack mail"});
}

Test(amqp, a_refused_commit_closes_the_channel)
{
    TALK(TRANSACTIONAL, {SERVICE, PUBLISH " commit"}, {REFUSE, ""},
         {PEER_GETS, PUBLISH " failing-probe"}, {PEER, "not-found"}, {GO_ON, ""},
         {SERVICE_GETS, "partial-tx"});
}

Test(amqp, other_methods_pass)
{
    TALK({SERVICE, "unknown"}, {PEER_GETS, "unknown"}, {PEER, "unknown blocked"},
         {SERVICE_GETS, "unknown blocked"});
}

Test(amqp, what_is_not_the_protocol_is_malformed)
{
    static const char *const faults[] = {"head",
                                         "{}",
                                         "publish {}",
                                         "publish publish",
                                         "publish head { {}",
                                         "publish head head",
                                         "cut-short",
                                         "GET/HTTP"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        TALK({SERVICE, faults[i]}, {STOPS, "malformed"});
    TALK_RAW({SERVICE, "AMQP\3\1"}, {STOPS, "malformed"});
}

/* Goes on through all steps. */
static void say(struct decoder *decoder, struct evbuffer *from, const char *text)
{
    write_frames(from, text);
    while (protocol.next(decoder) != DECODE_NEED_MORE)
        continue;
}

static struct decoder *greeted(void)
{
    struct decoder *decoder = decoder_new(&protocol);
    say(decoder, decoder->from_service, "hello");
    say(decoder, decoder->from_peer, "start");
    buffer_clear(decoder->to_service);
    return decoder;
}

static void expect_rows(const struct decoder *decoder, const char *member, const char *expected)
{
    g_autoptr(json_t) values = json_array();
    for (size_t i = 0; i < json_array_size(decoder->step->rows); i++)
        json_array_append(values, json_object_get(json_array_get(decoder->step->rows, i), member));
    g_autofree char *text = json_dumps(values, JSON_COMPACT);
    cr_expect_str_eq(g_strdelimit(text, "\"", '\''), expected, "%s: %s", member, text);
}

Test(amqp, rows_have_the_id_and_headers_of_their_message)
{
    struct decoder *decoder = greeted();
    say(decoder, decoder->from_peer, "deliver1 rich-head {} deliver2 head {}");
    say(decoder, decoder->from_service, "requeue-to-2");
    expect_rows(decoder, "event", "['requeue','requeue']");
    expect_rows(decoder, "topic", "['jobs','mail']");
    expect_rows(decoder, "id", "['m1','bf21a9e8-fbc5-8a38-846f-b05b4fa0859e']");
    expect_rows(decoder, "headers", "[{'s':'x','n':-2,'d':[{'y':true},null,-1,null]}]");
    decoder_free(decoder);
}

Test(amqp, an_expiration_counts_until_its_message_is_acknowledged)
{
    struct decoder *decoder = greeted();
    say(decoder, decoder->from_service, "publish rich-head {}");
    say(decoder, decoder->from_peer, "deliver1 rich-head {} deliver2 rich-head {} declare-ok");
    say(decoder, decoder->from_service, "ack2");
    say(decoder, decoder->from_peer, "declare-ok");
    cr_expect_eq(g_hash_table_size(shared.expiries), 1, "that was a copy, under another key");
    say(decoder, decoder->from_service, "ack1");
    say(decoder, decoder->from_peer, "declare-ok");
    cr_expect_eq(g_hash_table_size(shared.expiries), 0);
    decoder_free(decoder);
}

Test(amqp, only_what_has_an_answer_keeps_the_lane_waiting)
{
    struct decoder *decoder = greeted();
    say(decoder, decoder->from_service, "queue-no-wait unknown");
    cr_expect_not(decoder->awaits_peer);
    say(decoder, decoder->from_service, "queue queue");
    say(decoder, decoder->from_peer, "queue-ok blocked");
    cr_expect(decoder->awaits_peer);
    say(decoder, decoder->from_peer, "shut");
    cr_expect_not(decoder->awaits_peer);
    decoder_free(decoder);
}

Test(amqp, heartbeats_follow_the_services_clock)
{
    struct decoder *decoder = greeted();
    say(decoder, decoder->from_service, "tune-ok");
    cr_expect_eq(decoder->max_jump_us, 30 * SECOND_US);
    int64_t now_us = 0;
    for (unsigned beats = 1; beats <= 10; beats++) {
        say(decoder, decoder->from_service, "beat");
        protocol.tick(decoder, now_us += 30 * SECOND_US, false);
        cr_expect_eq(evbuffer_get_length(decoder->to_service), 8 * (size_t)beats);
    }
    write_frames(decoder->from_service, PUBLISH);
    cr_assert_eq(protocol.next(decoder), DECODE_BEFORE);
    buffer_clear(decoder->to_service);
    buffer_clear(decoder->to_peer);
    for (unsigned ticks = 0; ticks <= 5; ticks++) {
        cr_expect_not(decoder->dropped);
        write_frames(decoder->from_service, "beat");
        protocol.tick(decoder, now_us += 30 * SECOND_US, true);
    }
    cr_expect(decoder->dropped, "a frozen service has been silent for two and a half minutes");
    cr_expect_eq(protocol.next(decoder), DECODE_AFTER);
    cr_expect(decoder->step->did_nothing);
    cr_expect_eq(evbuffer_get_length(decoder->to_service) + evbuffer_get_length(decoder->to_peer),
                 0);
    decoder_free(decoder);
}

Test(amqp, nothing_crashes_it)
{
    static const char *const pieces[] = {PUBLISH,
                                         "publish rich-head {}",
                                         "deliver1 rich-head {}",
                                         "deliver2 empty",
                                         "got1 empty",
                                         "return empty",
                                         "ack1",
                                         "ack-all",
                                         "nack1",
                                         "requeue-to-2",
                                         "confirms",
                                         "tx",
                                         "commit",
                                         "commit-ok",
                                         "rollback",
                                         "declare-ok",
                                         "not-found",
                                         "open",
                                         "shut",
                                         "login",
                                         "tune-ok",
                                         "consume-auto",
                                         "consume-ok",
                                         "unknown",
                                         "beat"};
    babble(&protocol, &notation, "hello", pieces, G_N_ELEMENTS(pieces));
}
