#include "admin/admin.h"

#include "api/catalog.h"
#include "api/teacher.h"
#include "base/error.h"
#include "base/json.h"

#include <errno.h>
#include <stdio.h>
#include <sys/random.h>

extern const char parked_sql[], reconcile_sql[];

static bool add_teacher(PGconn *db, char **arguments, GError **error)
{
    guchar secret[24];
    if (getentropy(secret, sizeof secret) != 0)
        return fail(error, ERROR_UNAVAILABLE, "no randomness: %s", g_strerror(errno));
    g_autofree char *made = g_base64_encode(secret, sizeof secret);
    const char *chosen = arguments[1];
    if (!teacher_set_token(db, arguments[0], chosen ? chosen : made, error))
        return false;
    if (!chosen)
        puts(made);
    return true;
}

static bool publish_catalog(PGconn *db, char **exercises, GError **error)
{
    json_t *list = json_array();
    for (; *exercises; exercises++)
        json_array_append_new(list, json_string(*exercises));
    g_autofree char *ids = json_to_text(list);
    gint64 revision;
    if (!catalog_publish(db, ids, &revision, error))
        return false;
    puts(NUMBER(revision));
    return true;
}

static bool withdraw_catalog(PGconn *db, char **arguments, GError **error)
{
    gint64 revision;
    if (!g_ascii_string_to_signed(arguments[0], 10, 1, G_MAXINT64, &revision, NULL))
        return fail(error, ERROR_USAGE, "a revision is a positive number, not \"%s\"",
                    arguments[0]);
    return catalog_withdraw(db, revision, error);
}

/* Prints each row's first column, which is one line of JSON. */
static PGresult *print_query(PGconn *db, const char *sql, GError **error)
{
    PGresult *rows = db_query(db, sql, NULL, error);
    for (int i = 0; i < PQntuples(rows); i++)
        puts(PQgetvalue(rows, i, 0));
    return rows;
}

static bool list_parked(PGconn *db, G_GNUC_UNUSED char **arguments, GError **error)
{
    g_autoptr(PGresult) parked = print_query(db, parked_sql, error);
    return parked != NULL;
}

static bool reconcile(PGconn *db, G_GNUC_UNUSED char **arguments, GError **error)
{
    g_autoptr(PGresult) differences = print_query(db, reconcile_sql, error);
    return differences && (PQntuples(differences) == 0 ||
                           fail(error, ERROR_BAD_DATA, "plans without exactly one notification: %d",
                                PQntuples(differences)));
}

static const struct command {
    const char *name;
    const char *arguments;
    int fewest, most;
    bool (*run)(PGconn *db, char **arguments, GError **error);
    const char *summary;
} commands[] = {
    {"migrate", "", 0, 0, admin_migrate, "bring the schema up to date"},
    {"add-teacher", "NAME [TOKEN]", 1, 2, add_teacher, "set a token, or make and print one"},
    {"publish-catalog", "EXERCISE...", 1, G_MAXINT, publish_catalog, "add a revision; print it"},
    {"withdraw-catalog", "REVISION", 1, 1, withdraw_catalog, "refuse new plans on a revision"},
    {"enable-capture", "", 0, 0, admin_enable_capture, "make the slot for change capture"},
    {"disable-capture", "", 0, 0, admin_disable_capture, "drop that slot"},
    {"prune", "", 0, 0, admin_prune, "delete what is done and past its retention"},
    {"parked", "", 0, 0, list_parked, "list parked messages"},
    {"requeue", "MESSAGE_ID", 1, 1, admin_requeue, "try a parked or lost message again"},
    {"reconcile", "", 0, 0, reconcile, "list plans without exactly one notification"},
};

static bool usage(GError **error)
{
    g_autoptr(GString) text = g_string_new("usage: practice admin COMMAND");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "\n  %-16s %-12s  %s", commands[i].name, commands[i].arguments,
                               commands[i].summary);
    return fail(error, ERROR_USAGE, "%s", text->str);
}

bool admin_run(int argc, char **argv, GError **error)
{
    for (int i = 0; i < argc; i++)
        if (!*argv[i] || !g_utf8_validate(argv[i], -1, NULL))
            return fail(error, ERROR_USAGE, "argument %d is empty or is not UTF-8", i + 1);

    for (size_t i = 0; argc > 0 && i < G_N_ELEMENTS(commands); i++) {
        const struct command *command = &commands[i];
        if (g_str_equal(argv[0], command->name) && argc - 1 >= command->fewest &&
            argc - 1 <= command->most) {
            g_autoptr(PGconn) db = db_connect(error);
            return db && command->run(db, argv + 1, error);
        }
    }
    return usage(error);
}
