/* A request is written ">Name version JSON", and an answer "<Name version JSON", with ' for ".
 * Records are "OFFSET value", one batch for each part between commas. A frame that
 * comes out as it went in reads as its name, and any other as its JSON. */
#include "talk.h"
#include "wire/kafka/cluster.h"
#include "wire/kafka/records.h"

enum { BROKER_PORT = 19092, ROUTE_PORT = 4000, ANSWER_MARK = 0x7f000000 };

#define ID "'TopicId':'000102030405060708090a0b0c0d0e0f'"
#define LEARN_ID                                                                                   \
    {SERVICE, ">Metadata 12 {}"}, {PEER, "<Metadata 12 {'Topics':[{'Name':'a'," ID "}]}"},         \
        {PEER_GETS, "Metadata"}, {SERVICE_GETS, "Metadata"}
#define PRODUCE(version, topic, more)                                                              \
    ">Produce " #version " {" more "'TopicData':[{" topic ",'PartitionData':[{'Records':'0 "       \
    "x'}]}]}"
#define PRODUCED(version, topic, result)                                                           \
    "<Produce " #version " {'Responses':[{" topic ",'PartitionResponses':[{" result "}]}]}"
#define FETCH(version, topic, wait, offset)                                                        \
    ">Fetch " #version " {'MaxWaitMs':" #wait ",'MinBytes':1,'Topics':[{" topic                    \
    ",'Partitions':[{'FetchOffset':" #offset "}]}]}"
#define FETCHED(version, topic, records)                                                           \
    "<Fetch " #version " {'Responses':[{" topic ",'Partitions':[{'Records':'" records "'}]}]}"
#define OFFSETS(offset) "'Topics':[{'Name':'a','Partitions':[{'CommittedOffset':" #offset "}]}]}"
#define COMMIT(offset) ">OffsetCommit 8 {'GroupId':'g'," OFFSETS(offset)
#define RESULT(code) "{'Topics':[{'Name':'a','Partitions':[{'ErrorCode':" #code "}]}]}"
#define DELIVER_TWO                                                                                \
    {SERVICE, FETCH(11, "'Topic':'a'", 0, 0)}, {PEER, FETCHED(11, "'Topic':'a'", "0 x,1 y")},      \
        {GO_ON, NULL}, {GO_ON, NULL}, {PEER_GETS, "Fetch"}, {SERVICE_GETS, "Fetch"}

static struct kafka_cluster cluster;
static struct decoder *current;
static GHashTable *written;
static GPtrArray *notes;
static int64_t now_us;

static int64_t read_clock(const void *clock)
{
    return *(const int64_t *)clock;
}

static void open_in_new_cluster(struct decoder *decoder)
{
    kafka_cluster_forget(&cluster);
    g_ptr_array_set_size(notes, 0);
    now_us = 0;
    kafka_protocol.open(current = decoder);
    decoder->shared = &cluster;
    decoder->port = ROUTE_PORT;
    decoder->notes = notes;
}

static void set_up(void)
{
    cluster = (struct kafka_cluster){BROKER_PORT, .now_us = read_clock, .clock = &now_us,
                                     .plays_waits = true};
    kafka_cluster_init(&cluster);
    written =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    notes = g_ptr_array_new_with_free_func(g_free);
}

TestSuite(kafka, .init = set_up);

static json_t *batches_of(const char *text)
{
    g_autoptr(GString) batches = g_string_new("");
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    for (char **part = parts; *part; part++) {
        char *value;
        int64_t offset = strtol(*part, &value, 10);
        g_autoptr(GString) content =
            kafka_record_content(NULL, (struct cursor){value + 1, strlen(value + 1)}, NULL);
        g_autoptr(json_t) batch = kafka_batch((struct cursor){content->str, content->len}, 0);
        kafka_write_number(batches, 8, offset);
        g_string_append_len(batches, json_string_value(batch) + 8,
                            (gssize)json_string_length(batch) - 8);
    }
    return json_stringn_nocheck(batches->str, batches->len);
}

static void expand_records(json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        expand_records(json_array_get(value, i));
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member)
        expand_records(member);
    if (json_object_get(value, "Records"))
        json_object_set_new(value, "Records", batches_of(kafka_text(value, "Records")));
}

static void write_message(GString *frame, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text + 1, " ", 3);
    const struct kafka_api *api = kafka_apis;
    while (!g_str_equal(api->name, words[0]))
        api++;
    g_autoptr(json_t) message = json_loads(g_strdelimit(words[2], "'", '"'), 0, NULL);
    cr_assert_not_null(message, "%s", text);
    expand_records(message);
    int version = (int)strtol(words[1], NULL, 10);
    struct kafka_call call = {api->key, version, ANSWER_MARK | api->key << 8 | version};
    (*text == '>' ? kafka_write_request : kafka_write_answer)(call, message, frame);
    g_hash_table_insert(written, g_bytes_new(frame->str, frame->len), (char *)api->name);
}

/* "tick MS" moves the clock, and "change" is a publish elsewhere. Other text is hex. */
static void write_text(struct evbuffer *bytes, const char *text)
{
    g_autoptr(GString) frame = g_string_new("");
    if (*text == '>' || *text == '<') {
        write_message(frame, text);
    } else if (g_str_has_prefix(text, "tick ") || g_str_equal(text, "change")) {
        cluster.changes += *text == 'c';
        now_us += strtol(text + strlen("tick "), NULL, 10) * MILLISECOND_US;
        kafka_protocol.tick(current, now_us, false);
    } else {
        for (; *text; text += 2)
            kafka_write_number(frame, 1,
                               g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
        g_hash_table_insert(written, g_bytes_new(frame->str, frame->len), "the same");
    }
    evbuffer_add(bytes, frame->str, frame->len);
}

static char *changed_frame(struct cursor frame)
{
    struct kafka_call call = {(uint8_t)frame.at[6], (uint8_t)frame.at[7], 0};
    bool is_answer = frame.at[4] == ANSWER_MARK >> 24;
    if (!is_answer)
        kafka_read_call(frame, &call);
    g_autoptr(json_t) message =
        (is_answer ? kafka_read_answer : kafka_read_request)(call, frame, NULL);
    if (call.key == KAFKA_FETCH)
        return g_strdup_printf("Fetch, waiting %d", (int)kafka_number(message, "MaxWaitMs"));
    return g_strdelimit(json_dumps(message, JSON_COMPACT), "\"", '\'');
}

static void read_bytes(GString *text, struct cursor bytes)
{
    uint64_t size;
    for (struct cursor frame; cursor_number(&(struct cursor){bytes.at, bytes.size}, 4, &size) &&
                              cursor_take(&bytes, 4 + size, &frame);) {
        g_autoptr(GBytes) key = g_bytes_new_static(frame.at, frame.size);
        const char *name = g_hash_table_lookup(written, key);
        g_autofree char *changed = name ? NULL : changed_frame(frame);
        g_string_append_printf(text, "%s%s", text->len ? "; " : "", name ? name : changed);
    }
    cr_assert_eq(bytes.size, 0);
}

static const struct notation notation = {write_text, read_bytes};

static const struct protocol *protocol(void)
{
    static struct protocol alone;
    alone = kafka_protocol;
    alone.open = open_in_new_cluster;
    return &alone;
}

#define TALK(...) talk(protocol(), &notation, (const struct move[]){__VA_ARGS__, {END, NULL}})

Test(kafka, a_produce_is_a_publish_and_the_next_one_waits_for_it)
{
    TALK({SERVICE, PRODUCE(7, "'Name':'a'", "'Acks':-1,")},
         {SERVICE, PRODUCE(9, "'Name':'b'", "'Acks':-1,")}, {STOPS, "before publish a"},
         {PEER_GETS, ""}, {GO_ON, NULL}, {PEER_GETS, "Produce"},
         {PEER, PRODUCED(7, "'Name':'a'", "")}, {STOPS, "after publish a"}, {SERVICE_GETS, ""},
         {GO_ON, NULL}, {SERVICE_GETS, "Produce"}, {STOPS, "before publish b"}, {PEER_GETS, ""});
}

Test(kafka, topic_ids_get_their_names_from_metadata)
{
    TALK(LEARN_ID, {SERVICE, PRODUCE(13, ID, "'Acks':1,")}, {STOPS, "before publish a"},
         {GO_ON, NULL}, {PEER, PRODUCED(13, ID, "")}, {STOPS, "after publish a"}, {GO_ON, NULL},
         {SERVICE, FETCH(17, ID, 0, 0)}, {PEER, FETCHED(17, ID, "0 x")},
         {STOPS, "before deliver a"});
}

Test(kafka, a_produce_without_acks_has_no_answer_to_wait_for)
{
    TALK({SERVICE, PRODUCE(9, "'Name':'a'", "")}, {GO_ON, NULL}, {STOPS, "after publish a"},
         {PEER_GETS, "Produce"}, {GO_ON, NULL}, {SERVICE, ">Metadata 1 {}"},
         {PEER_GETS, "Metadata"});
}

Test(kafka, a_rejected_produce_and_a_retry_that_the_broker_knew_did_nothing)
{
#define ATTEMPT(result, edge)                                                                      \
    {SERVICE, PRODUCE(9, "'Name':'a'", "'Acks':-1,")}, {GO_ON, NULL},                              \
        {PEER, PRODUCED(9, "'Name':'a'", result)}, {STOPS, "after publish a" edge}, {GO_ON, NULL}
    TALK(ATTEMPT("'ErrorCode':6", ", which did nothing"), ATTEMPT("'BaseOffset':0", ""),
         ATTEMPT("'BaseOffset':0", ", which did nothing"), ATTEMPT("'BaseOffset':1", ""));
}

Test(kafka, a_refused_step_never_reaches_the_broker)
{
    TALK(DELIVER_TWO, {SERVICE, PRODUCE(3, "'Name':'a'", "'Acks':1,")}, {REFUSE, NULL},
         {GO_ON, NULL},
         {SERVICE_GETS, "{'Responses':[{'Name':'a','PartitionResponses':[{'Index':0,'ErrorCode':-1,"
                        "'BaseOffset':-1,'LogAppendTimeMs':-1}]}],'ThrottleTimeMs':0}"},
         {SERVICE, COMMIT(1)}, {REFUSE, NULL}, {GO_ON, NULL},
         {SERVICE_GETS, "{'ThrottleTimeMs':0,'Topics':[{'Name':'a','Partitions':[{"
                        "'PartitionIndex':0,'ErrorCode':-1}]}]}"},
         {PEER_GETS, ""});
}

Test(kafka, fetched_records_are_a_delivery_unless_they_are_before_the_offset)
{
    TALK({SERVICE, FETCH(12, "'Topic':'a'", 0, 1)}, {PEER, FETCHED(12, "'Topic':'a'", "0 x")},
         {STOPS, ""}, {SERVICE_GETS, "Fetch"}, {SERVICE, ">Fetch 12 {'SessionEpoch':1}"},
         {PEER, FETCHED(12, "'Topic':'a'", "0 x,1 y")}, {STOPS, "before deliver a"},
         {SERVICE_GETS, ""}, {GO_ON, NULL}, {STOPS, "after deliver a"}, {SERVICE_GETS, "Fetch"});
    cr_expect_eq(g_tree_nnodes(kafka_partition(&cluster, "a", 0)->delivered), 1);
}

Test(kafka, an_empty_fetch_waits_for_the_clock_or_news_or_another_request)
{
#define PARK(version)                                                                              \
    {SERVICE, FETCH(version, "'Topic':'a'," ID, 500, 0)}, {PEER_GETS, "Fetch, waiting 0"},         \
        {PEER, "<Fetch " #version " {}"}, {PEER, "tick 499"}, {SERVICE_GETS, ""}
    TALK(PARK(4), {PEER, "tick 1"}, {SERVICE_GETS, "Fetch"}, PARK(16), {PEER, "change"},
         {SERVICE_GETS, "Fetch"}, PARK(12), {SERVICE, ">Metadata 1 {}"}, {SERVICE_GETS, "Fetch"},
         {PEER_GETS, "Metadata"});
}

Test(kafka, a_commit_is_an_ack_only_if_it_moves_the_offset)
{
    TALK(DELIVER_TWO, {SERVICE, COMMIT(0)}, {STOPS, ""}, {PEER, "<OffsetCommit 8 " RESULT(0)},
         {SERVICE, COMMIT(2)}, {STOPS, "before ack a"}, {GO_ON, NULL},
         {PEER, "<OffsetCommit 8 " RESULT(27)}, {STOPS, "after ack a, which did nothing"},
         {GO_ON, NULL}, {SERVICE, COMMIT(2)}, {GO_ON, NULL}, {PEER, "<OffsetCommit 8 " RESULT(0)},
         {STOPS, "after ack a"}, {GO_ON, NULL}, {SERVICE, COMMIT(2)}, {STOPS, ""});
}

Test(kafka, a_transaction_is_one_step_at_its_commit)
{
#define SEND(offset)                                                                               \
    {SERVICE, PRODUCE(9, "'Name':'b'", "'TransactionalId':'t','Acks':-1,")}, {STOPS, ""},          \
        {PEER, PRODUCED(9, "'Name':'b'", "'BaseOffset':" #offset)}, {STOPS, ""},                   \
        {SERVICE, ">TxnOffsetCommit 3 {'TransactionalId':'t','GroupId':'g'," OFFSETS(2)},          \
        {PEER, "<TxnOffsetCommit 3 " RESULT(0)}
#define END_TXN(committed) {SERVICE, ">EndTxn 3 {'TransactionalId':'t','Committed':" #committed "}"}
    TALK(DELIVER_TWO, SEND(0), END_TXN(0), {STOPS, ""}, {PEER, "<EndTxn 3 {}"}, END_TXN(1),
         {STOPS, ""}, {PEER, "<EndTxn 3 {}"}, SEND(2), END_TXN(1), {STOPS, "before publish b"},
         {GO_ON, NULL}, {PEER, "<EndTxn 3 {}"}, {STOPS, "after publish b"});
    cr_expect_eq(kafka_number(kafka_partition(&cluster, "a", 0)->committed, "g"), 2);
}

Test(kafka, its_offsets_may_name_their_topic_by_id)
{
    TALK(LEARN_ID, DELIVER_TWO,
         {SERVICE, ">TxnOffsetCommit 6 {'TransactionalId':'t','GroupId':'g','Topics':[{" ID
                   ",'Partitions':[{'CommittedOffset':2}]}]}"},
         {PEER, "<TxnOffsetCommit 6 {'Topics':[{" ID ",'Partitions':[{'ErrorCode':0}]}]}"},
         END_TXN(1), {STOPS, "before ack a"}, {GO_ON, NULL}, {PEER, "<EndTxn 3 {}"},
         {STOPS, "after ack a"});
    cr_expect_eq(kafka_number(kafka_partition(&cluster, "a", 0)->committed, "g"), 2);
}

Test(kafka, the_brokers_address_becomes_the_routes_in_any_answer)
{
#define BROKER(port) "'NodeId':1,'Host':'127.0.0.1','Port':" #port
    TALK({SERVICE, ">Metadata 0 {}"}, {PEER, "<Metadata 0 {'Brokers':[{" BROKER(19092) "}]}"},
         {SERVICE_GETS, "{'Brokers':[{" BROKER(4000) "}],'Topics':[]}"});
    /* As FindCoordinator 4, DescribeCluster and tagged fields have it: a host, then a port. */
    struct decoder *decoder = decoder_new(protocol());
    write_text(decoder->from_service, "0000000a003c000000000001ffff");
    write_text(decoder->from_peer, "00000013000000010a3132372e302e302e3100004a9400");
    cr_assert_eq(kafka_protocol.next(decoder), DECODE_NEED_MORE);
    struct cursor answer = buffer_peek(decoder->to_service, SIZE_MAX);
    cr_expect(memmem(answer.at, answer.size, "127.0.0.1\0\0\x0f\xa0", 13));
    decoder_free(decoder);
}

Test(kafka, versions_that_are_not_understood_are_not_offered)
{
#define OFFERS(produce)                                                                            \
    "{'ErrorCode':0,'ApiKeys':[{'ApiKey':0,'MinVersion':3,'MaxVersion':" #produce "},"             \
    "{'ApiKey':999,'MinVersion':0,'MaxVersion':99}]}"
    TALK({SERVICE, ">ApiVersions 3 {}"}, {PEER, "<ApiVersions 3 " OFFERS(99)},
         {SERVICE_GETS, OFFERS(13)}, {SERVICE, ">ApiVersions 0 {}"},
         {PEER, "<ApiVersions 0 " OFFERS(99)}, {SERVICE_GETS, OFFERS(13)});
    cr_expect_eq(notes->len, 0);
}

Test(kafka, what_is_not_understood_passes_through_and_is_named)
{
#define PASSES(request)                                                                            \
    {SERVICE, request "00000001ffff07"}, {STOPS, ""}, {PEER_GETS, "the same"},                     \
        {PEER, "000000050000000107"}, {SERVICE_GETS, "the same"}
    TALK(PASSES("0000000b004e0001"), PASSES("0000000b03e70000"), PASSES("0000000b00000063"));
    cr_assert_eq(notes->len, 3);
    cr_expect(g_str_has_prefix(notes->pdata[0], "kafka: ShareFetch v1 passed through"));
    cr_expect(g_str_has_prefix(notes->pdata[1], "kafka: API 999 v0 passed through"));
    cr_expect(g_str_has_prefix(notes->pdata[2], "kafka: Produce v99 passed through"));
}

Test(kafka, another_protocol_is_malformed)
{
    TALK({SERVICE, "474554202f0d0a"}, {STOPS, "malformed"});
    TALK({SERVICE, "000000020003"}, {STOPS, "malformed"});
}

Test(kafka, a_members_session_runs_from_its_last_sign_of_life)
{
#define JOIN(id) ">JoinGroup 5 {'GroupId':'g','SessionTimeoutMs':6000,'MemberId':'" id "'}"
    TALK({SERVICE, JOIN("")}, {PEER, "<JoinGroup 5 {'ErrorCode':79,'MemberId':'m'}"},
         {SERVICE, JOIN("m")}, {PEER, "<JoinGroup 5 {'MemberId':'m'}"}, {PEER, "tick 2000"},
         {SERVICE, ">Heartbeat 4 {'GroupId':'g','MemberId':'m'}"}, {PEER, "<Heartbeat 4 {}"});
    cr_assert_eq(cluster.members->len, 1);
    const struct kafka_member *member = cluster.members->pdata[0];
    cr_expect_str_eq(member->id, "m");
    cr_expect_eq(member->expires_us, 8 * SECOND_US);
}

Test(kafka, a_member_that_never_hears_of_its_joining_has_a_session_too)
{
    TALK({SERVICE, ">ConsumerGroupHeartbeat 1 {'GroupId':'g','MemberId':'m'}"});
    cr_assert_eq(cluster.members->len, 1);
    const struct kafka_member *member = cluster.members->pdata[0];
    cr_expect_str_eq(member->id, "m");
    cr_expect(member->modern);
}

Test(kafka, the_proxy_logs_in_and_keeps_the_answers_to_itself)
{
    cluster.password = "p";
    struct decoder *decoder = decoder_new(protocol());
    write_text(decoder->from_service, ">Metadata 1 {}");
    write_text(decoder->from_peer, "<SaslHandshake 1 {}");
    write_text(decoder->from_peer, "<SaslAuthenticate 1 {}");
    write_text(decoder->from_peer, "<Metadata 1 {}");
    kafka_protocol.next(decoder);
    g_autoptr(GString) heard = g_string_new("");
    read_bytes(heard, buffer_peek(decoder->to_peer, SIZE_MAX));
    read_bytes(heard, buffer_peek(decoder->to_service, SIZE_MAX));
    cr_expect_str_eq(heard->str, "{'Mechanism':'PLAIN'}; "
                                 "{'AuthBytes':'\\u0000crashwindow\\u0000p'}; Metadata; Metadata");
    decoder_free(decoder);
}

Test(kafka, nothing_crashes_it)
{
    static const char *const pieces[] = {
        PRODUCE(9, "'Name':'a'", "'Acks':-1,"),
        PRODUCE(13, ID, "'TransactionalId':'t','Acks':-1,"),
        PRODUCED(9, "'Name':'a'", ""),
        FETCH(12, "'Topic':'a'", 0, 0),
        FETCHED(12, "'Topic':'a'", "0 x,1 y"),
        COMMIT(2),
        "<OffsetCommit 8 " RESULT(0),
        ">TxnOffsetCommit 3 {'TransactionalId':'t','GroupId':'g'," OFFSETS(2),
        ">EndTxn 3 {'TransactionalId':'t','Committed':1}",
        ">ApiVersions 3 {}",
        "<ApiVersions 3 " OFFERS(99),
        JOIN("m"),
    };
    babble(protocol(), &notation, ">Metadata 12 {}", pieces, G_N_ELEMENTS(pieces));
}
