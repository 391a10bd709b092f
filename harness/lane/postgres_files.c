/* A new data folder. initdb takes longer than a whole small search, so what it makes is kept in the
 * user's cache, under a name that changes with the server program. */
#include "lane/folder.h"
#include "lane/postgres.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define INITDB_OPTIONS                                                                             \
    "--auth=trust", "--username=postgres", "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8",     \
        "--wal-segsize=1"

static char *cached_path(const struct postgres *postgres)
{
    g_autofree char *program = g_build_filename(postgres->programs, "postgres", NULL);
    struct stat status = {0};
    stat(program, &status);
    g_autofree char *options = g_strjoin(" ", INITDB_OPTIONS, NULL);
    g_autofree char *key =
        g_strdup_printf("%s %jd %jd %u %s", program, (intmax_t)status.st_size,
                        (intmax_t)status.st_ctime, postgres->server.lane->server_user, options);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_strdup_printf("%s/crashwindow/initdb-%.16s", g_get_user_cache_dir(), digest);
}

/* It appears whole or not at all, and one lane at a time works on the draft, which a killed one may
 * have begun. Failing only costs time. */
static void keep(const char *data, const char *cached)
{
    g_autofree char *folder = g_path_get_dirname(cached);
    g_autofree char *draft = g_build_filename(folder, "draft", NULL);
    int lock = g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 &&
        (!folder_mirror(data, draft, NULL) || rename(draft, cached) != 0))
        folder_remove(draft);
    close(lock);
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
    keep(postgres->data, cached);
    return true;
}
