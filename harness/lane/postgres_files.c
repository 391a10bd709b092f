/* A new data folder. initdb takes longer than a whole small search, so what it makes is kept in the
 * user's cache, under a name that changes with the server program. */
#include "lane/cache.h"
#include "lane/folder.h"
#include "lane/postgres.h"

#define INITDB_OPTIONS                                                                             \
    "--auth=trust", "--username=postgres", "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8",     \
        "--wal-segsize=1"

static char *cached_path(const struct postgres *postgres)
{
    g_autofree char *program = g_build_filename(postgres->programs, "postgres", NULL);
    g_autofree char *user = g_strdup_printf("%u", postgres->server.lane->server_user);
    g_autofree char *options = g_strjoin(" ", user, INITDB_OPTIONS, NULL);
    return cache_path("initdb", (const char *[]){program, NULL}, options);
}

static bool copy_data(const char *draft, void *data)
{
    return folder_mirror(data, draft, NULL);
}

bool postgres_create_files(struct postgres *postgres, GError **error)
{
    struct server *server = &postgres->server;
    g_autofree char *cached = cached_path(postgres);
    if (folder_mirror(cached, postgres->data, NULL))
        return true;
    folder_remove(postgres->data);
    g_autofree char *initdb = g_build_filename(postgres->programs, "initdb", NULL);
    g_auto(GStrv) environment = process_environment(server->lane);
    const char *argv[] = {initdb, INITDB_OPTIONS, postgres->data, NULL};
    if (!party_start(&server->party, server->lane,
                     &(struct launch){argv, server->folder, environment, true, false}, error) ||
        !party_await(&server->party, server->lane, error)) {
        g_prefix_error(error, "initdb: ");
        return false;
    }
    cache_fill(cached, copy_data, postgres->data);
    return true;
}
