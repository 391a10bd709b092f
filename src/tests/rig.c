#include "tests/rig.h"

#include "base/settings.h"

static struct {
    char *folder;
    char *data;
    GPid postgres, redis;
    int redis_port;
    PGconn *db;
} rig;

static void set_variable(const char *name, char *value)
{
    g_setenv(name, value, true);
    g_free(value);
}

static const char *run(const char *const *command, bool unprivileged, int expected_status)
{
    g_autofree char *output = NULL;
    int status = process_run(command, unprivileged, &output);
    cr_assert(status == expected_status, "%s ended with %d: %s", command[0], status, output);
    return g_intern_string(g_strchomp(output));
}

void postgres_start(void)
{
    const char *program = POSTGRES_BIN_DIR "/postgres";
    rig.postgres = process_start(WORDS(program, "-D", rig.data, "-k", rig.folder, "-h", "",
                                       "--wal_level=logical", "--log_min_messages=panic"),
                                 true);
    await((rig.db = db_connect(NULL)));
}

void postgres_crash(void)
{
    g_clear_pointer(&rig.db, PQfinish);
    process_end(rig.postgres, SIGQUIT); /* No checkpoint: the next start replays the log. */
}

static bool redis_is_ready(void)
{
    g_autoptr(redisContext) connection = redis_connect(NULL);
    g_autoptr(redisReply) size = connection ? redis_call(connection, NULL, "DBSIZE") : NULL;
    return size != NULL;
}

void redis_start(void)
{
    rig.redis = process_start(WORDS("redis-server", "--bind", "127.0.0.1", "--port",
                                    NUMBER(rig.redis_port), "--dir", rig.folder, "--logfile",
                                    "redis.log", "--save", "", "--appendonly", "yes",
                                    "--appendfsync", "always", "--requirepass", "p@ss"),
                              false);
    await(redis_is_ready());
}

void redis_crash(void)
{
    process_end(rig.redis, SIGKILL);
}

/* Whatever the developer's shell says about libpq must not point a test elsewhere. */
static void forget_postgres_variables(void)
{
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "PG"))
            g_unsetenv(*name);
}

void rig_up(void)
{
    forget_postgres_variables();
    rig.folder = process_make_folder();
    rig.data = g_build_filename(rig.folder, "data", NULL);
    rig.redis_port = process_reserve_port();
    set_variable("DATABASE_URL",
                 g_strdup_printf("postgresql://practice@/postgres?host=%s", rig.folder));
    set_variable("REDIS_URL", g_strdup_printf("redis://:p%%40ss@127.0.0.1:%d/1", rig.redis_port));
    set_variable("PORT", g_strdup_printf("%d", process_reserve_port()));
    cr_assert(settings_load(NULL));

    const char *initdb = POSTGRES_BIN_DIR "/initdb";
    run(WORDS(initdb, "--no-sync", "--auth=trust", "--username=practice", "--encoding=UTF8",
              "--no-locale", rig.data),
        true, 0);
    postgres_start();
    redis_start();
    practice(0, "admin", "migrate");
    practice(0, "admin", "add-teacher", "ada", "ada-token");
    practice(0, "admin", "add-teacher", "ben", "ben-token");
    practice(0, "admin", "publish-catalog", "scales");
    practice(0, "admin", "publish-catalog", "scales", "chords");
}

void rig_down(void)
{
    if (rig.db)
        postgres_crash();
    process_end_all();
    run(WORDS("rm", "-rf", rig.folder), false, 0);
}

GPid service_start(const char *name)
{
    GPid service = process_start(WORDS(PRACTICE, name), false);
    if (g_str_equal(name, "api"))
        await(process_listens(settings()->port));
    return service;
}

const char *practice_run(int status, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, PRACTICE);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return run((const char *const *)command, false, status);
}

const char *sql(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *query = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(PGresult) rows = db_query(rig.db, query, NULL, NULL);
    cr_assert(rows, "%s: %s", query, PQerrorMessage(rig.db));

    g_autoptr(GString) text = g_string_new(NULL);
    for (int row = 0; row < PQntuples(rows); row++)
        for (int column = 0; column < PQnfields(rows); column++) {
            if (row > 0 || column > 0)
                g_string_append_c(text, column > 0 ? '|' : ',');
            g_string_append(text, PQgetvalue(rows, row, column));
        }
    return g_intern_string(text->str);
}

long long redis(const char *format, ...)
{
    g_autoptr(redisContext) connection = redis_connect(NULL);
    g_assert(connection);
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(redisReply) answer = redisvCommand(connection, format, arguments);
    va_end(arguments); // NOLINT(clang-analyzer-security.VAList): it misses C23's va_start.
    g_assert(answer);
    cr_assert(answer->type != REDIS_REPLY_ERROR, "%s: %s", format, answer->str);
    return answer->type == REDIS_REPLY_ARRAY ? (long long)answer->elements : answer->integer;
}

void append(const char *student, const char *title)
{
    cr_assert(db_run(rig.db,
                     "SELECT outbox_append($1, json_build_object('plan_id', gen_random_uuid(),"
                     "    'teacher', 'ada', 'student', $1::text, 'title', $2::text))",
                     PARAMS(student, title), NULL));
}
