/* Guesses how a project's tables are made. */
#include "cli/init/guess.h"

#include <string.h>

#define FOLDER "{migrations,db/migrations,database/migrations,sql/migrations,sql/schema}"
#define FLYWAY "{src/main/resources/db/migration,db/migration,migrations,sql}/V*__*.sql"
#define ONE_FILE "{schema.sql,db/schema.sql,db/structure.sql,sql/schema.sql,init.sql}"

/* The first row that fits decides. Files that also hold their own undoing need their tool. */
static const struct way {
    struct sign sign;
    const char *schema;  /* A pattern. */
    const char *migrate; /* %s is the folder of the file that showed the sign. */
} ways[] = {
    {{.files = "prisma/migrations/*/migration.sql"}, NULL, "npx prisma migrate deploy"},
    {{.files = "prisma/schema.prisma"}, NULL, "npx prisma db push"},
    {{.files = "alembic.ini"}, NULL, PYTHON " -m alembic upgrade head"},
    {{.files = "manage.py"}, NULL, PYTHON " manage.py migrate"},
    {{"package.json", "\"migrate\"\\s*:", NULL}, NULL, "npm run migrate"},
    {{"package.json", "\"db:migrate\"\\s*:", NULL}, NULL, "npm run db:migrate"},
    {{"package.json", "\"migration:run\"\\s*:", NULL}, NULL, "npm run migration:run"},
    {{.files = "knexfile.{js,cjs,mjs,ts}"}, NULL, "npx knex migrate:latest"},
    {{.dependency = "sequelize-cli"}, NULL, "npx sequelize-cli db:migrate --url \"$DATABASE_URL\""},
    {{.dependency = "node-pg-migrate"}, NULL, "npx node-pg-migrate up"},
    {{.files = "drizzle.config.{js,ts}"}, NULL, "npx drizzle-kit migrate"},
    {{FOLDER "/*.sql", "\\+goose Up", NULL}, NULL, "goose -dir %s postgres \"$DATABASE_URL\" up"},
    {{FOLDER "/*.sql", "migrate:up", NULL}, NULL, "dbmate -d %s --no-dump-schema migrate"},
    {{.files = FLYWAY}, FLYWAY, NULL},
    {{.files = FOLDER "/*.up.sql"}, FOLDER "/*.up.sql", NULL},
    {{.files = FOLDER "/*.sql"}, FOLDER "/*.sql", NULL},
    {{.files = "migrate.js"}, NULL, "node migrate.js"},
    {{.files = "migrate.py"}, NULL, PYTHON " migrate.py"},
    {{.files = ONE_FILE}, ONE_FILE, NULL},
};

/* A folder is shorter to write and takes in later files, but it stands for all of its SQL files, in
 * byte order. */
static bool folder_says_the_same(const char *project, const char *folder, const GPtrArray *files)
{
    g_autofree char *pattern = g_strconcat(folder, "/*.sql", NULL);
    g_autoptr(GPtrArray) all = project_files(project, pattern);
    if (all->len != files->len || g_str_equal(folder, "."))
        return false;
    EACH (char, file, files)
        if (!g_str_equal(file, all->pdata[file_index]) ||
            (file_index > 0 && strcmp(files->pdata[file_index - 1], file) > 0))
            return false;
    return true;
}

static void follow(struct guess *guess, const struct way *way, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    if (way->migrate)
        guess->migrate = guess_own(guess, g_strdup_printf(way->migrate, folder));
    if (!way->schema)
        return;
    GPtrArray *files = project_files(guess->project, way->schema);
    if (folder_says_the_same(guess->project, folder, files)) {
        g_ptr_array_set_size(files, 0);
        g_ptr_array_add(files, g_steal_pointer(&folder));
    }
    g_ptr_array_extend_and_steal(guess->schema, files);
}

/* A program of the project's own may make only a library's tables. Then it never names the file. */
static void add_unused_schema(struct guess *guess)
{
    g_autofree char *file = project_shows(guess->project, (struct sign){.files = ONE_FILE});
    if (file && g_regex_match_simple("^bin/|^java | migrate\\.(js|py)$", guess->migrate, 0, 0) &&
        !guess_from_source(guess, "(?<!\\.sql)$", "\\.sql\\b[^(.]|go:embed|migrations\\b", ""))
        g_ptr_array_add(guess->schema, g_steal_pointer(&file));
}

void guess_migrations(struct guess *guess)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ways) && !guess->migrate && guess->schema->len == 0; i++) {
        g_autofree char *file = project_shows(guess->project, ways[i].sign);
        if (file)
            follow(guess, &ways[i], file);
    }
    if (guess->migrate)
        add_unused_schema(guess);
}
