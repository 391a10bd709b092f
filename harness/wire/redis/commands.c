#include "wire/redis/commands.h"

/* Redis looks for expired waits ten times a second. */
#define SERVER_TICK_US (101 * MILLISECOND_US)

static json_t *named(json_t *row, struct resp topic, const struct resp *id)
{
    json_object_set_new(row, "topic", json_text(topic.text.at, topic.text.size));
    if (id)
        json_object_set_new(row, "id", json_text(id->text.at, id->text.size));
    return row;
}

static json_t *read_fields(struct cursor members)
{
    json_t *fields = json_object();
    for (struct resp name, value; resp_next(&members, &name) && resp_next(&members, &value);) {
        g_autofree char *key = resp_string(&name);
        json_object_set_new(fields, key, json_text(value.text.at, value.text.size));
    }
    return fields;
}

static struct cursor arguments_from(const struct resp *command, size_t index)
{
    struct cursor members = command->text;
    struct resp skipped;
    for (size_t i = 0; i < index; i++)
        resp_next(&members, &skipped);
    return members;
}

/* XADD key [NOMKSTREAM] [MAXLEN|MINID [=|~] threshold [LIMIT count]] id field value... */
static void read_added(struct step *step, const struct resp *command, const struct resp *)
{
    struct cursor members = arguments_from(command, 2);
    for (struct resp word; resp_next(&members, &word);) {
        if (resp_is(&word, "maxlen") || resp_is(&word, "minid") || resp_is(&word, "limit")) {
            if (resp_next(&members, &word) && (resp_is(&word, "=") || resp_is(&word, "~")))
                resp_next(&members, &word);
        } else if (!resp_is(&word, "nomkstream")) {
            break;
        }
    }
    named(step_add_fields(step, read_fields(members), members), resp_member(command, 1), NULL);
}

static void read_values(struct step *step, struct resp topic, struct cursor members)
{
    for (struct resp value; resp_next(&members, &value);) {
        value = value.count ? resp_member(&value, 0) : value; /* A member comes with its score. */
        named(step_add_row(step, value.text, value.text), topic, NULL);
    }
}

static void read_pushed(struct step *step, const struct resp *command, const struct resp *)
{
    read_values(step, resp_member(command, 1), arguments_from(command, 2));
}

static void read_removed(struct step *step, const struct resp *command, const struct resp *)
{
    read_values(step, resp_member(command, 1), arguments_from(command, 3));
}

static void read_acked(struct step *step, const struct resp *command, const struct resp *)
{
    struct cursor members = arguments_from(command, 3);
    for (struct resp id; resp_next(&members, &id);)
        named(step_add_row(step, (struct cursor){0}, id.text), resp_member(command, 1), &id);
}

/* An entry is [id, [field, value...]]. With JUSTID, or once deleted, it delivers nothing. */
static void read_entries(struct step *step, struct resp topic, struct resp entries)
{
    struct cursor members = entries.text;
    for (struct resp entry; entries.count && resp_next(&members, &entry);) {
        struct resp id = resp_member(&entry, 0), fields = resp_member(&entry, 1);
        if (fields.count)
            named(step_add_fields(step, read_fields(fields.text), fields.text), topic, &id);
    }
}

/* RESP2 answers with a list of [stream, entries], RESP3 with a map. */
static void read_streams(struct step *step, const struct resp *, const struct resp *answer)
{
    struct cursor members = answer->text;
    for (struct resp first, entries; answer->count && resp_next(&members, &first);) {
        if (answer->type != '%')
            read_entries(step, resp_member(&first, 0), resp_member(&first, 1));
        else if (resp_next(&members, &entries))
            read_entries(step, first, entries);
    }
}

static void read_claimed(struct step *step, const struct resp *command, const struct resp *answer)
{
    read_entries(step, resp_member(command, 1),
                 command_is(command, " xclaim ") ? *answer : resp_member(answer, 1));
}

static void read_popped(struct step *step, const struct resp *command, const struct resp *answer)
{
    if (command_is(command, " blpop brpop bzpopmin bzpopmax "))
        read_values(step, resp_member(answer, 0), resp_member(answer, 1).whole);
    else if (command_is(command, " lmpop blmpop bzmpop "))
        read_values(step, resp_member(answer, 0), resp_member(answer, 1).text);
    else
        read_values(step, resp_member(command, 1), answer->count ? answer->text : answer->whole);
}

void command_read_push(struct step *step, const struct resp *push)
{
    read_values(step, resp_member(push, push->count - 2), resp_member(push, push->count - 1).whole);
}

const struct command any_write = {"", STEP_WRITE, false, NULL};

static const struct command commands[] = {
    {" xadd ", STEP_PUBLISH, true, read_added},
    {" publish spublish lpush rpush lpushx rpushx ", STEP_PUBLISH, false, read_pushed},
    {" xack ", STEP_ACK, false, read_acked},
    {" lrem ", STEP_ACK, true, read_removed},
    {" xread xreadgroup ", STEP_DELIVER, true, read_streams},
    {" xclaim xautoclaim ", STEP_DELIVER, true, read_claimed},
    {" lpop rpop blpop brpop lmpop blmpop rpoplpush brpoplpush lmove blmove bzpopmin bzpopmax "
     "bzmpop ",
     STEP_DELIVER, true, read_popped},
    {" zpopmin zpopmax zmpop spop setnx hsetnx msetnx del unlink xdel "
     "xtrim hdel srem zrem zremrangebyscore zremrangebyrank sadd expire pexpire getdel ",
     STEP_WRITE, true, NULL},
    {" get mget exists ttl pttl type strlen getrange keys scan hget hmget hgetall hexists hkeys "
     "hvals hlen hscan llen lrange lindex lpos scard sismember smismember smembers srandmember "
     "sscan sinter sunion sdiff zcard zcount zscore zmscore zrank zrevrank zrange zrevrange "
     "zrangebyscore zrevrangebyscore zrangebylex zscan xlen xrange xrevrange xpending xinfo "
     "getbit bitcount pfcount eval_ro evalsha_ro fcall_ro dbsize ",
     STEP_READ, true, NULL},
    {" ping echo hello auth select client info time command config script function watch unwatch "
     "multi discard quit reset wait waitaof role readonly readwrite cluster acl memory object "
     "monitor pubsub slowlog latency lastsave subscribe psubscribe ssubscribe unsubscribe "
     "punsubscribe sunsubscribe ",
     STEP_KIND_COUNT, false, NULL},
};

bool command_is(const struct resp *command, const char *names)
{
    return cursor_is_one_of(resp_member(command, 0).text, names);
}

bool command_runs_script(const struct resp *command)
{
    return command_is(command, " eval evalsha fcall ");
}

const struct command *command_find(const struct resp *command)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (command_is(command, commands[i].names))
            return &commands[i];
    return &any_write;
}

/* A script that fails keeps what it had written. */
bool command_was_rejected(const struct resp *command, const struct resp *answer)
{
    if (!resp_is_error(answer))
        return false;
    g_autofree char *error = resp_string(answer);
    return !command_runs_script(command) || g_str_has_prefix(error, "NOSCRIPT");
}

char *command_label(const struct resp *command)
{
    struct resp name = resp_member(command, 0), first = resp_member(command, 1);
    if (!command_runs_script(command))
        return g_ascii_strdown(name.text.at, (gssize)name.text.size);
    g_autofree char *script = resp_string(&first);
    if (command_is(command, " fcall "))
        return g_strconcat("fcall-", script, NULL);
    /* A client sends the script until the server knows it, and then its SHA-1. */
    g_autofree char *digest =
        command_is(command, " eval ")
            ? g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)first.text.at,
                                          first.text.size)
            : g_ascii_strdown(script, -1);
    return g_strdup_printf("eval-%.4s", digest);
}

unsigned command_key_shape(const struct resp *command)
{
    enum { LONGEST_WORD = 15 };
    struct resp first = resp_member(command, 1);
    g_autofree char *key = resp_string(&first);
    g_auto(GStrv) words = g_strsplit_set(key, ":/.-_{}@# ", -1);
    unsigned shape = 0;
    for (char **word = words; *word; word++)
        if (*word[0] && !strpbrk(*word, "0123456789") && strlen(*word) <= LONGEST_WORD)
            shape = shape * 31 + g_str_hash(*word);
    return shape;
}

int64_t command_long_poll_us(const struct resp *command)
{
    struct resp limit = {.text = {"", 0}};
    int64_t unit_us = SECOND_US;
    if (command_is(command, " blpop brpop brpoplpush blmove bzpopmin bzpopmax ")) {
        limit = resp_member(command, command->count - 1);
    } else if (command_is(command, " blmpop bzmpop ")) {
        limit = resp_member(command, 1);
    } else if (command_is(command, " xread xreadgroup ")) {
        unit_us = MILLISECOND_US;
        struct cursor members = arguments_from(command, command_is(command, " xread ") ? 1 : 4);
        for (struct resp word; resp_next(&members, &word) && !resp_is(&word, "streams");)
            if (resp_is(&word, "block"))
                resp_next(&members, &limit);
    }
    g_autofree char *text = resp_string(&limit);
    double wait_us = g_ascii_strtod(text, NULL) * (double)unit_us;
    return wait_us > 0 && wait_us < 1e15 ? (int64_t)wait_us + SERVER_TICK_US : 0;
}
