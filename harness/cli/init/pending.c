/* Guesses where a project keeps the work that it owes: in an outbox table, or a library's. */
#include "cli/init/guess.h"

#define OUTBOX_TABLE                                                                               \
    "CREATE\\s+TABLE\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?([\\w\".]*outbox[\\w\"]*)\\s*(\\([^;]*)"
#define COLUMN(name) "[(,]\\s*(\"?" name "\"?)\\s"
#define DONE "(?:sent|published|processed|dispatched|delivered|relayed|completed)"

static const struct {
    const char *dependency, *pending, *parked;
    const char *migrate; /* If the project has no way of its own. */
    const char *object;  /* In Python, for `migrate` to name. */
    const char *install; /* The tool that `migrate` needs. */
} libraries[] = {
    {"pg-boss",
     "SELECT id FROM pgboss.job WHERE state < 'completed' AND left(name, 10) <> '__pgboss__'",
     "SELECT id FROM pgboss.job WHERE state = 'failed'", NULL, NULL, NULL},
    {"procrastinate", "SELECT id FROM procrastinate_jobs WHERE status IN ('todo', 'doing')",
     "SELECT id FROM procrastinate_jobs WHERE status = 'failed'", PROCRASTINATE " schema --apply",
     PYTHON_OBJECT("App"), NULL},
    {"pgqueuer", "SELECT id FROM pgqueuer WHERE status IN ('queued', 'picked')",
     "SELECT job_id FROM pgqueuer_log WHERE status = 'exception'", PYTHON " -m pgqueuer install",
     NULL, NULL},
    {"riverqueue/river", "SELECT id FROM river_job WHERE finalized_at IS NULL",
     "SELECT id FROM river_job WHERE state = 'discarded'",
     "bin/river migrate-up --database-url \"$DATABASE_URL\"", NULL,
     "GOBIN=\"$PWD/bin\" go install github.com/riverqueue/river/cmd/river@$(go list -m -f "
     "'{{.Version}}' github.com/riverqueue/river)"},
    {"graphile-worker",
     "SELECT id FROM graphile_worker.jobs WHERE attempts < max_attempts OR locked_at IS NOT NULL",
     "SELECT id FROM graphile_worker.jobs WHERE attempts >= max_attempts AND locked_at IS NULL",
     "npx graphile-worker --schema-only", NULL, NULL},
    {"pg-transactional-outbox",
     "SELECT id FROM outbox WHERE processed_at IS NULL AND abandoned_at IS NULL",
     "SELECT id FROM outbox WHERE abandoned_at IS NOT NULL", NULL, NULL, NULL},
    {"db-scheduler(-spring-boot-starter)?",
     "SELECT task_instance FROM scheduled_tasks WHERE task_instance <> 'recurring'", NULL, NULL,
     NULL, NULL},
};

/* How a table's columns tell that a row is still owed. With none of these, sent rows are deleted.
 */
static const struct {
    const char *columns, *condition;
} marks[] = {
    {COLUMN(DONE "_?(?:at|on)"), " WHERE \\1 IS NULL"},
    {COLUMN("(?:is_?)?" DONE) "\\s*bool", " WHERE \\1 IS NOT TRUE"},
    {COLUMN("(?:status|state)") "[^;]*?DEFAULT\\s+('\\w+')", " WHERE \\1 = \\2"},
};

/* `result`, with \1 and so on from the first match; NULL if there is none. */
static char *extract(const char *text, const char *expression, const char *result)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match)
               ? g_match_info_expand_references(match, result, NULL)
               : NULL;
}

static char *outbox_query(const char *commented_sql, bool replicated)
{
    g_autoptr(GRegex) comment = g_regex_new("--.*", 0, 0, NULL);
    g_autofree char *sql = g_regex_replace_literal(comment, commented_sql, -1, 0, "", 0, NULL);
    g_autofree char *table = extract(sql, OUTBOX_TABLE, "\\1");
    if (!table)
        return NULL;
    g_autofree char *columns = extract(sql, OUTBOX_TABLE, "\\2");
    g_autofree char *id = extract(columns, COLUMN("id"), "\\1");
    g_autofree char *condition = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(marks) && !condition; i++)
        condition = extract(columns, marks[i].columns, marks[i].condition);
    if (!condition && replicated) /* A reader of the log leaves the rows where they are. */
        return NULL;
    return g_strconcat("SELECT ", id ? id : "*", " FROM ", table, condition, NULL);
}

void guess_pending(struct guess *guess)
{
    EACH (struct source, source, guess->sources)
        if (!guess->pending && g_str_has_suffix(source->path, ".sql"))
            guess->pending = guess_own(guess, outbox_query(source->text, guess->replicates));
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        g_autofree char *used =
            project_shows(guess->project, (struct sign){.dependency = libraries[i].dependency});
        if (used && !guess->migrate && libraries[i].install)
            guess_build_step(guess, libraries[i].install);
        if (used && !guess->migrate)
            guess->migrate = libraries[i].object
                                 ? guess_from_source(guess, PYTHON_MODULE, libraries[i].object,
                                                     libraries[i].migrate)
                                 : libraries[i].migrate;
        if (used && !guess->pending) {
            guess->pending = libraries[i].pending;
            guess->parked = libraries[i].parked;
        }
    }
}
