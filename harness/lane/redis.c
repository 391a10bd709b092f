/* The lane's Redis. Its state at the start of a trial is kept as the commands that bring it back.
 */
#include "lane/folder.h"
#include "lane/server.h"
#include "wire/redis/resp.h"

#include <hiredis/hiredis.h>
#include <poll.h>
#include <sys/stat.h>

/* The append-only file keeps every trial's writes, and is read back after an outage. */
enum { MAX_WARM_RESETS = 1000 };

#define FOR_EACH_DATABASE                                                                          \
    "for db in redis.call('INFO', 'keyspace'):gmatch('db(%d+):') do redis.call('SELECT', db) "

#define LIST_KEYS                                                                                  \
    "local all = {} " FOR_EACH_DATABASE "all[#all + 1] = {'SELECT', db} "                          \
    "for _, key in ipairs(redis.call('KEYS', '*')) do all[#all + 1] = {'RESTORE', key, "           \
    "tostring(math.max(redis.call('PTTL', key), 0)), redis.call('DUMP', key)} end end return all"

#define COUNT_BACKLOG                                                                              \
    "local owed, maybe = 0, 0 "                                                                    \
    "local function keys(kind) return redis.call('SCAN', 0, 'COUNT', 1e9, 'TYPE', kind)[2] "       \
    "end " FOR_EACH_DATABASE "maybe = maybe + #keys('list') + #keys('zset') "                      \
    "for _, key in ipairs(keys('stream')) do "                                                     \
    "for _, list in ipairs(redis.call('XINFO', 'GROUPS', key)) do local group = {} "               \
    "for i = 1, #list, 2 do group[list[i]] = list[i + 1] end owed = owed + group.pending + "       \
    "#redis.call('XRANGE', key, '(' .. group['last-delivered-id'], '+') end end end "              \
    "return {owed, maybe}"

#define FIND_TEXT                                                                                  \
    "local reads = {string = {'MGET'}, hash = {'HGETALL'}, set = {'SMEMBERS'}, "                   \
    "list = {'LRANGE', 0, -1}, zset = {'ZRANGE', 0, -1}} " FOR_EACH_DATABASE                       \
    "for _, key in ipairs(redis.call('KEYS', '*')) do "                                            \
    "local read = reads[redis.call('TYPE', key).ok] "                                              \
    "if read and key:find(ARGV[1], 1, true) then return 1 end "                                    \
    "for _, text in ipairs(read and redis.call(read[1], key, unpack(read, 2)) or {}) do "          \
    "if text and text:find(ARGV[1], 1, true) then return 1 end end end end return 0"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

struct redis {
    struct server server;
    char *program, *data;
    redisContext *admin;
    redisReply *keys, *functions, *settings;
    unsigned warm_resets;
};

static bool succeeded(const struct redis *redis, const redisReply *reply, GError **error)
{
    if (reply && reply->type != REDIS_REPLY_ERROR)
        return true;
    return FAIL(error, "redis: %s", reply ? reply->str : redis->admin->errstr);
}

char *redis_find_program(GError **error)
{
    char *program = g_find_program_in_path("redis-server");
    if (!program)
        (void)FAIL(error, "redis-server is not on PATH. On Debian: apt install redis-server");
    return program;
}

static bool create(struct server *server, GError **error)
{
    struct redis *redis = (struct redis *)server;
    redis->data = g_build_filename(server->folder, "data", NULL);
    folder_remove(redis->data);
    return (redis->program = redis_find_program(error)) != NULL;
}

static bool launch(struct server *server, GError **error)
{
    struct redis *redis = (struct redis *)server;
    /* The file is written before each answer, which is durable while only processes crash. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, redis->program, "--appendonly", "yes", "--appendfsync", "no",
                            "--save", "", "--loglevel", "warning", NULL);
    EACH (struct pair, setting, server->spec->settings) {
        g_autofree char *option = g_strconcat("--", setting->name, NULL);
        g_strv_builder_add_many(builder, option, setting->value, NULL);
    }
    g_strv_builder_add_many(builder, "--port", "0", "--unixsocket", server->socket, "--dir",
                            redis->data, "--daemonize", "no", NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment = process_environment(server->lane);
    mkdir(redis->data, 0700);
    return party_start(
        &server->party, server->lane,
        &(struct launch){(const char *const *)argv, server->folder, environment, false, false},
        error);
}

static void disconnect(struct server *server)
{
    g_clear_pointer(&((struct redis *)server)->admin, redisFree);
}

static bool connect_admin(struct server *server)
{
    struct redis *redis = (struct redis *)server;
    redis->admin = redisConnectUnix(server->socket);
    g_autoptr(redisReply) pong = redis->admin->err ? NULL : redisCommand(redis->admin, "PING");
    if (pong && !(pong->type == REDIS_REPLY_ERROR && g_str_has_prefix(pong->str, "LOADING")))
        return true;
    disconnect(server);
    return false;
}

/* With a `timeout` among its settings, Redis hangs up on us after a jump. */
static bool stay_connected(struct redis *redis, GError **error)
{
    if (redis->admin &&
        poll(&(struct pollfd){.fd = redis->admin->fd, .events = POLLRDHUP}, 1, 0) == 0)
        return true;
    disconnect(&redis->server);
    return connect_admin(&redis->server) ||
           party_blame(&redis->server.party, error, "redis does not answer");
}

static bool save(struct server *server, GError **error)
{
    struct redis *redis = (struct redis *)server;
    redis->keys = redisCommand(redis->admin, "EVAL %s 0", LIST_KEYS);
    if (!succeeded(redis, redis->keys, error))
        return false;
    redis->settings = redisCommand(redis->admin, "CONFIG GET *");
    redis->functions = redisCommand(redis->admin, "FUNCTION DUMP");
    if (succeeded(redis, redis->functions, error))
        return true;
    g_prefix_error(error, "Redis 7 or later is needed. ");
    return false;
}

static const char *setting_in(const redisReply *settings, const char *name)
{
    for (size_t i = 0; settings && i + 1 < settings->elements; i += 2)
        if (g_str_equal(settings->element[i]->str, name))
            return settings->element[i + 1]->str;
    return NULL;
}

/* A warm server has those that a trial set, and a new one lacks those that `setup` set. */
static bool restore_settings(struct redis *redis, GError **error)
{
    g_autoptr(redisReply) now = redisCommand(redis->admin, "CONFIG GET *");
    for (size_t i = 0; now && i + 1 < now->elements; i += 2) {
        const char *name = now->element[i]->str, *saved = setting_in(redis->settings, name);
        if (!saved || g_str_equal(saved, now->element[i + 1]->str))
            continue;
        g_autoptr(redisReply) reply = redisCommand(redis->admin, "CONFIG SET %s %s", name, saved);
        if (!succeeded(redis, reply, error))
            return false;
    }
    freeReplyObject(redisCommand(redis->admin, "CONFIG RESETSTAT"));
    return true;
}

static bool settings_were_set(struct redis *redis)
{
    g_autoptr(redisReply) counts = redisCommand(redis->admin, "INFO commandstats");
    return !counts || counts->type != REDIS_REPLY_STRING ||
           strstr(counts->str, "cmdstat_config|set");
}

static bool restore(struct redis *redis, GError **error)
{
    enum { MAX_WORDS = 4, OWN_COMMANDS = 4 };
    if (!stay_connected(redis, error) ||
        ((redis->warm_resets == 0 || settings_were_set(redis)) && !restore_settings(redis, error)))
        return false;
    redisAppendCommand(redis->admin, "FLUSHALL SYNC");
    redisAppendCommand(redis->admin, "SCRIPT FLUSH SYNC");
    redisAppendCommand(redis->admin, "FUNCTION RESTORE %b FLUSH", redis->functions->str,
                       redis->functions->len);
    for (size_t i = 0; i < redis->keys->elements; i++) {
        const redisReply *command = redis->keys->element[i];
        const char *words[MAX_WORDS];
        size_t sizes[MAX_WORDS], count = MIN(command->elements, MAX_WORDS);
        for (size_t word = 0; word < count; word++) {
            words[word] = command->element[word]->str;
            sizes[word] = command->element[word]->len;
        }
        redisAppendCommandArgv(redis->admin, (int)count, words, sizes);
    }
    redisAppendCommand(redis->admin, "SELECT 0");
    for (size_t i = 0; i < redis->keys->elements + OWN_COMMANDS; i++) {
        g_autoptr(redisReply) reply = NULL;
        redisGetReply(redis->admin, (void **)&reply);
        if (!succeeded(redis, reply, error))
            return false;
    }
    return true;
}

static bool reset_warm(struct server *server)
{
    struct redis *redis = (struct redis *)server;
    return ++redis->warm_resets < MAX_WARM_RESETS && restore(redis, NULL);
}

static bool reset_cold(struct server *server, GError **error)
{
    struct redis *redis = (struct redis *)server;
    redis->warm_resets = 0;
    folder_remove(redis->data);
    return server_start(server, error) && restore(redis, error);
}

static void destroy(struct server *server)
{
    struct redis *redis = (struct redis *)server;
    g_clear_pointer(&redis->keys, freeReplyObject);
    g_clear_pointer(&redis->functions, freeReplyObject);
    g_clear_pointer(&redis->settings, freeReplyObject);
    g_free(redis->program);
    g_free(redis->data);
}

static void append_word(GString *words, const char *bytes, size_t size)
{
    g_string_append_printf(words, "$%zu\r\n", size);
    g_string_append(g_string_append_len(words, bytes, (gssize)size), "\r\n");
}

/* `fields` is names and values, encoded. */
static bool add_entry(struct redis *redis, const char *stream, struct cursor fields, json_t *row,
                      GError **error)
{
    size_t count = 0;
    struct resp word;
    for (struct cursor rest = fields; resp_next(&rest, &word);)
        count++;
    g_autoptr(GString) command = g_string_new("");
    g_string_printf(command, "*%zu\r\n$4\r\nXADD\r\n", count + 3);
    append_word(command, stream, strlen(stream));
    append_word(command, "*", 1);
    g_string_append_len(command, fields.at, (gssize)fields.size);
    if (!stay_connected(redis, error))
        return false;
    redisAppendFormattedCommand(redis->admin, command->str, command->len);
    g_autoptr(redisReply) reply = NULL;
    redisGetReply(redis->admin, (void **)&reply);
    if (!succeeded(redis, reply, error))
        return false;
    json_object_set_new(row, "id", json_string(reply->str));
    return true;
}

static bool republish(struct server *server, json_t *row, GError **error)
{
    gsize size;
    g_autofree char *fields = ledger_raw(row, &size);
    return add_entry((struct redis *)server, json_string_value(json_object_get(row, "topic")),
                     (struct cursor){fields, size}, row, error);
}

static json_t *publish(struct server *server, const struct publish_spec *to, const char *json,
                       GError **error)
{
    g_autoptr(json_t) message = publish_fields(json, error);
    if (!message)
        return NULL;
    g_autoptr(GString) encoded = g_string_new("");
    g_autoptr(json_t) fields = json_object();
    const char *name;
    json_t *member;
    json_object_foreach (message, name, member) {
        g_autofree char *dumped = json_dumps(member, JSON_COMPACT | JSON_ENCODE_ANY);
        struct cursor text = {dumped, strlen(dumped)};
        if (json_is_string(member))
            text = (struct cursor){json_string_value(member), json_string_length(member)};
        append_word(encoded, name, strlen(name));
        append_word(encoded, text.at, text.size);
        json_object_set_new(fields, name, json_text(text.at, text.size));
    }
    g_autofree char *body = json_dumps(fields, JSON_COMPACT);
    g_autoptr(json_t) row = json_pack("{s:s, s:s, s:o}", "topic", to->topic, "body", body, "raw",
                                      ledger_bytes((struct cursor){encoded->str, encoded->len}));
    return republish(server, row, error) ? g_steal_pointer(&row) : NULL;
}

static bool count_backlog(struct server *server, struct backlog *backlog, GError **error)
{
    struct redis *redis = (struct redis *)server;
    if (!stay_connected(redis, error))
        return false;
    g_autoptr(redisReply) counts = redisCommand(redis->admin, "EVAL_RO %s 0", COUNT_BACKLOG);
    if (!succeeded(redis, counts, error))
        return false;
    backlog->messages += (size_t)counts->element[0]->integer;
    backlog->may_hide_more |= counts->element[1]->integer > 0;
    return true;
}

static bool stores(struct server *server, const char *text)
{
    struct redis *redis = (struct redis *)server;
    if (!stay_connected(redis, NULL))
        return false;
    g_autoptr(redisReply) found = redisCommand(redis->admin, "EVAL_RO %s 0 %s", FIND_TEXT, text);
    return succeeded(redis, found, NULL) && found->integer;
}

static const char *const variables[] = {NULL};

const struct server_kind redis_kind = {
    .name = "redis",
    .size = sizeof(struct redis),
    .protocol = &redis_protocol,
    .socket_name = "socket",
    .url_format = "redis://127.0.0.1:%d",
    .url_variable = "REDIS_URL",
    .variables = variables,
    .help_format = "redis-cli -p %d",
    .create = create,
    .launch = launch,
    .connect = connect_admin,
    .disconnect = disconnect,
    .destroy = destroy,
    .save = save,
    .reset_warm = reset_warm,
    .reset_cold = reset_cold,
    .publish = publish,
    .republish = republish,
    .backlog = count_backlog,
    .stores = stores,
};
