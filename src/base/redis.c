#include "base/redis.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/settings.h"

#include <poll.h>

enum { DEFAULT_PORT = 6379 };

static bool lost(const redisContext *redis, GError **error)
{
    return fail(error, ERROR_UNAVAILABLE, "Redis: %s", redis ? redis->errstr : "out of memory");
}

static GUri *parse_url(GError **error)
{
    const char *text = settings()->redis_url;
    g_autoptr(GUri) url = text ? g_uri_parse(text, G_URI_FLAGS_HAS_PASSWORD, NULL) : NULL;
    if (url && g_str_equal(g_uri_get_scheme(url), "redis") && g_uri_get_host(url))
        return g_steal_pointer(&url);
    g_set_error(error, PRACTICE_ERROR, ERROR_USAGE,
                "REDIS_URL must be set, as redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
    return NULL;
}

bool redis_configured(GError **error)
{
    g_autoptr(GUri) url = parse_url(error);
    return url != NULL;
}

static bool log_in(redisContext *redis, GUri *url, GError **error)
{
    const char *user = g_uri_get_user(url);
    const char *password = g_uri_get_password(url);
    if (!password)
        return true;
    g_autoptr(redisReply) answer =
        redis_call(redis, error, "AUTH %s %s", user && *user ? user : "default", password);
    return answer != NULL;
}

static bool select_database(redisContext *redis, GUri *url, GError **error)
{
    const char *path = g_uri_get_path(url);
    if (strlen(path) <= 1 || g_str_equal(path, "/0"))
        return true;
    g_autoptr(redisReply) answer = redis_call(redis, error, "SELECT %s", path + 1);
    return answer != NULL;
}

redisContext *redis_connect(GError **error)
{
    g_autoptr(GUri) url = parse_url(error);
    if (!url)
        return NULL;
    const struct timeval timeout = {.tv_sec = REDIS_TIMEOUT_MS / 1000};
    int port = g_uri_get_port(url) > 0 ? g_uri_get_port(url) : DEFAULT_PORT;
    g_autoptr(redisContext) redis = redisConnectWithTimeout(g_uri_get_host(url), port, timeout);
    if (!redis || redis->err || redisSetTimeout(redis, timeout) != REDIS_OK) {
        lost(redis, error);
        return NULL;
    }
    if (!log_in(redis, url, error) || !select_database(redis, url, error))
        return NULL;
    return g_steal_pointer(&redis);
}

bool redis_flush(redisContext *redis, GError **error)
{
    for (int done = 0; !done;)
        if (redisBufferWrite(redis, &done) != REDIS_OK)
            return lost(redis, error);
    return true;
}

static bool receive(redisContext *redis, gint64 deadline_ms, GError **error)
{
    struct pollfd input = {.fd = redis->fd, .events = POLLIN};
    int ready = poll(&input, 1, clock_ms_until(deadline_ms));
    if (ready == 0)
        return fail(error, ERROR_UNAVAILABLE, "Redis: no answer in %d ms", REDIS_TIMEOUT_MS);
    bool interrupted = ready < 0;
    return interrupted || redisBufferRead(redis) == REDIS_OK || lost(redis, error);
}

redisReply *redis_answer(redisContext *redis, GError **error)
{
    gint64 deadline_ms = clock_ms() + REDIS_TIMEOUT_MS;
    void *answer = NULL;
    while (redisGetReplyFromReader(redis, &answer) == REDIS_OK)
        if (answer || !receive(redis, deadline_ms, error))
            return answer;
    lost(redis, error);
    return NULL;
}

bool redis_accepted(const redisReply *answer, GError **error)
{
    if (answer && answer->type == REDIS_REPLY_ERROR)
        return fail(error, ERROR_UNAVAILABLE, "Redis: %s", answer->str);
    return answer != NULL;
}

redisReply *redis_call(redisContext *redis, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    redisvAppendCommand(redis, format, arguments);
    va_end(arguments);
    g_autoptr(redisReply) answer = redis_flush(redis, error) ? redis_answer(redis, error) : NULL;
    return redis_accepted(answer, error) ? g_steal_pointer(&answer) : NULL;
}

const redisReply *redis_field(const redisReply *pairs, const char *name)
{
    for (size_t i = 0; i + 1 < pairs->elements; i += 2)
        if (g_strcmp0(pairs->element[i]->str, name) == 0)
            return pairs->element[i + 1];
    return NULL;
}
