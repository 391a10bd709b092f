/* Guesses how a project is built and what it runs. */
#include "cli/init/guess.h"

#include <string.h>

enum { SERVICES_MAX = 32 };
#define SCRIPT(name) {.files = "package.json", .contains = "\"" name "\"\\s*:\\s*\""}
#define VENV "python3 -m venv .venv && .venv/bin/pip install "
#define GO_COMMANDS "cmd/*/main.go"
#define SPRING_BOOT "spring-boot[\\w-]*"

/* What programs and their subcommands are usually called. */
#define SERVERS "web|api|server|serve|app|http"
#define WORKERS "worker|work|relay|consumer|consume|dispatcher|publisher|scheduler"

/* Each tool's first row that fits gives one step of the build. */
static const struct {
    const char *tool;
    struct sign sign;
    const char *command;
} builds[] = {
    {"node", {.files = "pnpm-lock.yaml"}, "pnpm install --frozen-lockfile"},
    {"node", {.files = "yarn.lock"}, "yarn install --frozen-lockfile"},
    {"node", {.files = "package-lock.json"}, "npm ci"},
    {"node", {.files = "package.json"}, "npm install"},
    {"prisma", {.files = "prisma/schema.prisma"}, "npx prisma generate"},
    {"script", SCRIPT("build"), "npm run build"},
    {"python", {.files = "uv.lock"}, "uv sync"},
    {"python", {.files = "poetry.lock"}, "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"},
    {"python", {.files = "requirements.txt"}, VENV "-r requirements.txt"},
    {"python", {.files = "pyproject.toml"}, VENV "."},
    {"go", {.files = GO_COMMANDS}, "go build -o bin/ ./cmd/..."},
    {"go", {.files = "go.mod"}, "go build -o bin/service ."},
    {"java", {"mvnw", NULL, SPRING_BOOT}, "./mvnw -q -DskipTests package"},
    {"java", {"pom.xml", NULL, SPRING_BOOT}, "mvn -q -DskipTests package"},
    {"java", {.files = "mvnw"}, "./mvnw -q compile dependency:copy-dependencies"},
    {"java", {.files = "pom.xml"}, "mvn -q compile dependency:copy-dependencies"},
};

/* Each name's first row that fits gives a service. A row may also need a source file to match, and
 * its command is a template for guess_from_source. */
#define FILES(names) "^(src/)?(" names ")$"
static const struct {
    const char *name;
    struct sign sign;
    const char *paths, *expression, *command;
} programs[] = {
    {"api", {0}, "^manage\\.py$", "\\A", PYTHON " manage.py runserver --noreload 127.0.0.1:$PORT"},
    {"api", SCRIPT("start"), NULL, NULL, "npm start"},
    {"api", {0}, FILES("(api|app|index|server)\\.m?js"), "\\A", "node {file}"},
    {"api",
     {0},
     PYTHON_MODULE,
     PYTHON_OBJECT("FastAPI"),
     PYTHON " -m uvicorn {module}:{name} --port $PORT"},
    {"api", {0}, PYTHON_MODULE, "\\bFlask\\(", PYTHON " -m flask --app {module} run --port $PORT"},
    {"api", {0}, FILES("(api|app|main|server)\\.py"), "\\A", PYTHON " {file}"},
    {"api", {.files = "main.go"}, NULL, NULL, "bin/service"},
    /* Flyway is off because `schema` has applied its files. */
    {"api",
     {"pom.xml", NULL, SPRING_BOOT},
     NULL,
     NULL,
     "java -jar target/*.jar --server.port=$PORT --spring.flyway.enabled=false "
     "--spring.datasource.url=jdbc:postgresql://$PGHOST:$PGPORT/$PGDATABASE "
     "--spring.datasource.username=$PGUSER"},
    {"worker", SCRIPT("worker"), NULL, NULL, "npm run worker"},
    {"worker", SCRIPT("start:worker"), NULL, NULL, "npm run start:worker"},
    {"worker", {0}, FILES("(worker|consumer)\\.m?js"), "\\A", "node {file}"},
    {"worker",
     {0},
     PYTHON_MODULE,
     PYTHON_OBJECT("Celery"),
     PYTHON " -m celery -A {module}:{name} worker --concurrency 1"},
    {"worker",
     {"manage.py", NULL, "procrastinate"},
     NULL,
     NULL,
     PYTHON " manage.py procrastinate worker"},
    {"worker",
     {.dependency = "procrastinate"},
     PYTHON_MODULE,
     PYTHON_OBJECT("App"),
     PROCRASTINATE " worker"},
    {"worker",
     {.dependency = "dramatiq"},
     PYTHON_MODULE,
     "^@(?:dramatiq\\.)?actor\\b",
     PYTHON " -m dramatiq {module} --processes 1"},
    {"worker",
     {.dependency = "pgqueuer"},
     PYTHON_MODULE,
     "^async def (\\w+)\\(.*\\n(?:(?: .*)?\\n)*? .*\\bPgQueuer\\b",
     PYTHON " -m pgqueuer run {module}:{name}"},
    {"worker", {0}, FILES("(worker|consumer)\\.py"), "\\A", PYTHON " {file}"},
    {"worker", {.dependency = "graphile-worker"}, NULL, NULL, "npx graphile-worker"},
    {"beat",
     {.dependency = "celery"},
     PYTHON_MODULE,
     PYTHON_OBJECT("Celery"),
     PYTHON " -m celery -A {module}:{name} beat --schedule \"$CRASHWINDOW_FILES/beat\""},
    {"relay", SCRIPT("relay"), NULL, NULL, "npm run relay"},
    {"relay", {0}, FILES("relay\\.m?js"), "\\A", "node {file}"},
    {"relay", {0}, FILES("relay\\.py"), "\\A", PYTHON " {file}"},
};

static void guess_build(struct guess *guess)
{
    const char *done = "";
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autofree char *file = project_shows(guess->project, builds[i].sign);
        if (!file || g_str_equal(builds[i].tool, done))
            continue;
        done = builds[i].tool;
        guess_build_step(guess, builds[i].command);
    }
}

/* Takes `command`. A program's name says what it is for, unless it is known to listen. */
static void add_program(struct guess *guess, const char *name, char *command, bool listens)
{
    guess_own(guess, command);
    if (g_strv_contains((const char *[]){"release", "migrate", NULL}, name)) {
        guess->migrate = command;
    } else if (guess->services->len < SERVICES_MAX) {
        bool http = listens || g_regex_match_simple("^(" SERVERS ")$", name, 0, 0);
        struct guessed_service service = {guess_name(guess, name), command, http};
        g_ptr_array_add(guess->services, g_memdup2(&service, sizeof service));
    }
}

static bool reads_its_port(const char *source)
{
    return g_regex_match_simple("env\\(\"PORT\"", source, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Servers are left out, since a lane has its own. */
static void read_procfile(struct guess *guess)
{
    g_autofree char *text = project_text(guess->project, "Procfile");
    g_autoptr(GRegex) process = g_regex_new(
        "^([\\w-]+):[ \\t]*+(?!(?:redis-server|postgres)\\b)(\\S.*)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *venv =
        project_shows(guess->project, (struct sign){.files = "{requirements.txt,pyproject.toml}"});
    for (g_regex_match(process, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *command = g_strchomp(g_match_info_fetch(match, 2));
        add_program(guess, name, g_strconcat(venv ? ". .venv/bin/activate && " : "", command, NULL),
                    false);
    }
}

static void read_go_commands(struct guess *guess)
{
    g_autoptr(GPtrArray) mains = project_files(guess->project, GO_COMMANDS);
    EACH (char, file, mains) {
        g_auto(GStrv) parts = g_strsplit(file, "/", -1);
        g_autofree char *quoted = parts[1][strspn(parts[1], G_CSET_a_2_z "-_")]
                                      ? g_shell_quote(parts[1])
                                      : g_strdup(parts[1]);
        g_autofree char *text = project_text(guess->project, file);
        add_program(guess, parts[1], g_strconcat("bin/", quoted, NULL), reads_its_port(text));
    }
}

/* One program whose first argument is its role: a `case`, a comparison, a key or a named command.
 */
static void read_go_roles(struct guess *guess)
{
#define ROLE "\"(" SERVERS "|" WORKERS "|migrate)\""
    if (!guess_from_source(guess, "^[^/]*\\.go$", "os\\.Args|flag\\.Arg|Execute\\(", ""))
        return;
    g_autoptr(GPtrArray) roles = sources_search(guess->sources, "^(cmd/)?[^/]*\\.go$",
                                                ROLE ":|(?:case|==|Use:|Name:)\\s*" ROLE);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (struct hit, role, roles)
        if (g_hash_table_add(seen, role->text))
            add_program(guess, role->text, g_strconcat("bin/service ", role->text, NULL), false);
}

/* Spring Boot's jar knows its own class. */
static void read_java_classes(struct guess *guess)
{
    g_autofree char *boot = project_shows(guess->project, (struct sign){.dependency = SPRING_BOOT});
    g_autoptr(GPtrArray) mains = sources_search(guess->sources, "^src/main/java/[\\w/]+\\.java$",
                                                "(?s)\\bvoid\\s+main\\s*\\(.*");
    for (guint i = 0; i < mains->len && !boot; i++) {
        const struct source *source = ((struct hit *)mains->pdata[i])->source;
        g_autofree char *class = g_strdup(source->path + strlen("src/main/java/"));
        *strrchr(class, '.') = '\0';
        g_autofree char *last = g_path_get_basename(class);
        g_autofree char *name = g_ascii_strdown(last, -1);
        add_program(guess, name,
                    g_strconcat("java -cp 'target/classes:target/dependency/*' ",
                                g_strdelimit(class, "/", '.'), NULL),
                    reads_its_port(source->text));
    }
}

/* A second copy under another name would take over from the first, and hide its crashes. */
static bool script_runs_it_already(const struct guess *guess, const char *command)
{
    g_autofree char *text = project_text(guess->project, "package.json");
    g_autoptr(json_t) package = json_loads(text, 0, NULL);
    EACH (struct guessed_service, service, guess->services) {
        const char *name =
            g_str_has_prefix(service->run, "npm ") ? strrchr(service->run, ' ') + 1 : "";
        const char *script =
            json_string_value(json_object_get(json_object_get(package, "scripts"), name));
        if (script && g_str_has_prefix(command, "node ") &&
            strstr(script, command + strlen("node ")))
            return true;
    }
    return false;
}

/* Celery's scheduler is of no use without a schedule. */
static bool is_needless(struct guess *guess, const char *name, const char *command)
{
    return g_str_equal(name, "beat")
               ? !guess_from_source(guess, PYTHON_MODULE, "(?i)beat_schedule|add_periodic_task", "")
               : script_runs_it_already(guess, command);
}

static void read_usual_files(struct guess *guess)
{
    const char *done = "";
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *shown = project_shows(guess->project, programs[i].sign);
        const char *command = programs[i].command;
        if (!shown || g_str_equal(programs[i].name, done) ||
            (programs[i].paths && !(command = guess_from_source(guess, programs[i].paths,
                                                                programs[i].expression, command))))
            continue;
        done = programs[i].name;
        if (!is_needless(guess, done, command))
            add_program(guess, done, g_strdup(command), false);
    }
}

static void add_placeholder(struct guess *guess)
{
    add_program(guess, "api", g_strdup("./start-your-service"), false);
}

void guess_programs(struct guess *guess)
{
    static void (*const ways[])(struct guess *guess) = {read_procfile,    read_go_commands,
                                                        read_go_roles,    read_java_classes,
                                                        read_usual_files, add_placeholder};
    guess_build(guess);
    for (size_t i = 0; i < G_N_ELEMENTS(ways) && guess->services->len == 0; i++)
        ways[i](guess);
}
