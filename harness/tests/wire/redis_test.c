/* Here "|" stands for CRLF. */
#include "talk.h"

static void write_lines(struct evbuffer *bytes, const char *text)
{
    for (const char *at = text; *at; at++)
        evbuffer_add(bytes, *at == '|' ? "\r\n" : at, *at == '|' ? 2 : 1);
}

static void read_lines(GString *text, struct cursor bytes)
{
    g_string_append_len(text, bytes.at, (gssize)bytes.size);
    g_string_replace(text, "\r\n", "|", 0);
}

static const struct notation notation = {write_lines, read_lines};

#define TALK(...) talk(&redis_protocol, &notation, (const struct move[]){__VA_ARGS__, {END, ""}})

#define PUSH "*3|$5|LPUSH|$4|jobs|$1|a|"
#define CHANGES(digit) "$29|rdb_changes_since_last_save:" #digit "|"
#define ENTRY "*1|*2|$3|1-1|*2|$1|n|$1|1|"
#define SUBSCRIBED "3|$9|subscribe|$4|news|:1|"
#define UNSUBSCRIBED "3|$11|unsubscribe|$4|news|:0|"
#define MESSAGE "3|$7|message|$4|news|$2|hi|"

Test(redis, a_pipeline_goes_one_step_at_a_time)
{
    TALK({SERVICE, PUSH PUSH}, {STOPS, "before publish jobs"}, {PEER_GETS, ""}, {GO_ON, ""},
         {PEER_GETS, PUSH}, {PEER, ":1|"}, {STOPS, "after publish jobs"}, {SERVICE_GETS, ""},
         {GO_ON, ""}, {SERVICE_GETS, ":1|"}, {STOPS, "before publish jobs"}, {PEER_GETS, ""});
}

Test(redis, an_inline_command_is_passed_on_as_an_array)
{
    TALK({SERVICE, "|PING|"}, {PEER_GETS, "*1|$4|PING|"}, {PEER, "+PONG|"},
         {SERVICE_GETS, "+PONG|"});
}

Test(redis, a_stream_delivers_in_both_protocols)
{
    TALK({SERVICE, "XREAD STREAMS jobs 0|"}, {PEER, "*1|*2|$4|jobs|" ENTRY},
         {STOPS, "before deliver jobs"}, {SERVICE_GETS, ""}, {GO_ON, ""},
         {STOPS, "after deliver jobs"}, {SERVICE_GETS, "*1|*2|$4|jobs|" ENTRY});
    TALK({SERVICE, "XREAD STREAMS jobs 0|"}, {PEER, "%1|$4|jobs|" ENTRY},
         {STOPS, "before deliver jobs"});
}

Test(redis, an_empty_poll_is_no_step)
{
    TALK({SERVICE, "BLPOP jobs 1|XREAD STREAMS jobs 0|GET k|"}, {PEER, "*-1|"},
         {PEER, "*1|*2|$4|jobs|*0|"}, {PEER, "_|"}, {STOPS, ""},
         {SERVICE_GETS, "*-1|*1|*2|$4|jobs|*0|_|"});
}

Test(redis, a_transaction_is_one_step_at_its_exec)
{
    TALK({SERVICE, "MULTI|INCR n|" PUSH "EXEC|"}, {PEER, "+OK|"}, {PEER, "+QUEUED|"},
         {PEER, "+QUEUED|"}, {STOPS, "before publish jobs"}, {GO_ON, ""}, {PEER, "*2|:1|:1|"},
         {STOPS, "after publish jobs"});
}

Test(redis, a_refused_write_never_reaches_the_server)
{
    TALK({SERVICE, PUSH}, {REFUSE, ""}, {GO_ON, ""}, {PEER_GETS, ""},
         {SERVICE_GETS, "-MISCONF Errors writing to the AOF file: No space left on device|"});
}

Test(redis, a_script_that_fails_may_have_written_but_an_unknown_one_has_not)
{
    TALK({SERVICE, "EVAL x 0|"}, {GO_ON, ""}, {PEER, CHANGES(1) "-WRONGTYPE script: 1|" CHANGES(2)},
         {STOPS, "after write eval-11f6"});
    TALK({SERVICE, "EVALSHA 1 0|"}, {GO_ON, ""},
         {PEER, CHANGES(1) "-NOSCRIPT No matching script|" CHANGES(1)},
         {STOPS, "after write eval-1, which did nothing"});
}

Test(redis, the_questions_round_a_script_stay_hidden_even_if_they_are_refused)
{
    TALK({SERVICE, "EVAL x 0|"}, {GO_ON, ""}, {PEER, "-NOPERM|>" MESSAGE "+done|-NOPERM|"},
         {STOPS, "after write eval-11f6"}, {GO_ON, ""}, {SERVICE_GETS, "+done|"},
         {STOPS, "before deliver news"});
}

Test(redis, a_wait_for_a_sorted_set_is_no_step_until_it_delivers)
{
    TALK({SERVICE, "BZPOPMIN jobs 5|"}, {STOPS, ""}, {PEER, "*3|$4|jobs|$1|a|$1|0|"},
         {STOPS, "before deliver jobs"});
    TALK({SERVICE, "BZMPOP 5 1 jobs MIN|"}, {STOPS, ""}, {PEER, "*2|$4|jobs|*1|*2|$1|a|$1|0|"},
         {STOPS, "before deliver jobs"});
}

Test(redis, a_subscriber_gets_deliveries)
{
    TALK({SERVICE, "SUBSCRIBE news|PING|"}, {PEER, "*" SUBSCRIBED "*" MESSAGE},
         {PEER, "*2|$4|pong|$0||"}, {STOPS, "before deliver news"},
         {SERVICE_GETS, "*" SUBSCRIBED "*2|$4|pong|$0||"}, {GO_ON, ""},
         {SERVICE_GETS, "*" MESSAGE});
}

Test(redis, a_push_that_overtakes_an_answer_is_not_taken_for_it)
{
    TALK({SERVICE, PUSH}, {GO_ON, ""}, {PEER, ">" MESSAGE ":1|"}, {STOPS, "after publish jobs"},
         {GO_ON, ""}, {STOPS, "before deliver news"}, {SERVICE_GETS, ":1|"});
}

Test(redis, a_list_that_looks_like_a_message_is_an_answer_outside_resp2s_subscribed_mode)
{
    TALK({SERVICE, "SUBSCRIBE news|UNSUBSCRIBE|LRANGE l 0 9|"},
         {PEER, "*" SUBSCRIBED "*" UNSUBSCRIBED "*" MESSAGE}, {STOPS, "before read lrange"});
    TALK({SERVICE, "SUBSCRIBE news|LRANGE l 0 9|"}, {PEER, ">" SUBSCRIBED "*" MESSAGE},
         {STOPS, "before read lrange"});
    TALK({SERVICE, "SUBSCRIBE news|RESET|LRANGE l 0 9|"}, {PEER, "*" SUBSCRIBED "+RESET|"},
         {PEER, "*" MESSAGE}, {STOPS, "before read lrange"});
}

Test(redis, no_answer_is_awaited_while_replies_are_off)
{
    TALK({SERVICE, "CLIENT REPLY OFF|" PUSH}, {GO_ON, ""}, {STOPS, "after publish jobs"});
}

Test(redis, what_is_not_resp_is_malformed)
{
    TALK({SERVICE, "*x|"}, {STOPS, "malformed"});
    TALK({SERVICE, "*1|$99999999999999999999999|"}, {STOPS, "malformed"});
    TALK({PEER, "HTTP/1.1 200|"}, {STOPS, "malformed"});
}

Test(redis, survives_values_in_any_order)
{
    static const char *const pieces[] = {
        PUSH,
        ENTRY,
        "*" SUBSCRIBED,
        "*" MESSAGE,
        ">" MESSAGE,
        ">0|",
        "%1|$1|s|" ENTRY,
        "*0|",
        "_|",
        ":1|",
        "$1|a|",
        "-ERR|",
        "*1|*0|",
        "*1|$0||",
        "*1|$4|XADD|",
        "*1|$4|XACK|",
        "*1|$4|LREM|",
        "*1|$5|MULTI|",
        "*1|$4|EXEC|",
        "*1|$5|BLPOP|",
        "*1|$5|LMPOP|",
        "*1|$5|XREAD|",
        "*1|$3|GET|",
        "*1|$10|XAUTOCLAIM|",
        "*1|$9|SUBSCRIBE|",
        "*1|$4|EVAL|",
        "*1|$5|LPUSH|",
    };
    babble(&redis_protocol, &notation, "", pieces, G_N_ELEMENTS(pieces));
}
