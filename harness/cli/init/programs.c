/* Guesses how a project is built and what it runs. */
#include "cli/init/guess.h"

#include <string.h>

enum { SERVICES_MAX = 32 };
#define SCRIPT(name)                                                                               \
    {                                                                                              \
        .files = "package.json", .contains = "\"" name "\"\\s*:\\s*\""                             \
    }
#define VENV "python3 -m venv .venv && .venv/bin/pip install "
#define GO_COMMANDS "cmd/*/main.go"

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
    {"script", SCRIPT("build"), "npm run build"},
    {"python", {.files = "uv.lock"}, "uv sync"},
    {"python", {.files = "poetry.lock"}, "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"},
    {"python", {.files = "requirements.txt"}, VENV "-r requirements.txt"},
    {"python", {.files = "pyproject.toml"}, VENV "."},
    {"go", {.files = GO_COMMANDS}, "go build -o bin/ ./cmd/..."},
    {"go", {.files = "go.mod"}, "go build -o bin/service ."},
    {"java", {.files = "mvnw"}, "./mvnw -q -DskipTests package"},
    {"java", {.files = "pom.xml"}, "mvn -q -DskipTests package"},
};

/* Each name's first row that fits gives a service. %s is the file that showed the sign. */
static const struct {
    const char *name;
    struct sign sign;
    const char *command;
} programs[] = {
    {"api", {.files = "manage.py"}, PYTHON " %s runserver --noreload 127.0.0.1:$PORT"},
    {"api", SCRIPT("start"), "npm start"},
    {"api", {.files = "{api,app,index,server}.{js,mjs}"}, "node %s"},
    {"api", {"app/main.py", "FastAPI\\(", NULL}, PYTHON " -m uvicorn app.main:app --port $PORT"},
    {"api", {"main.py", "FastAPI\\(", NULL}, PYTHON " -m uvicorn main:app --port $PORT"},
    {"api", {"{api,app,main}.py", "Flask\\(", NULL}, PYTHON " -m flask --app %s run --port $PORT"},
    {"api", {.files = "{api,app,main,server}.py"}, PYTHON " %s"},
    {"api", {.files = "main.go"}, "bin/service"},
    /* Flyway is off because `schema` has applied its files. */
    {"api",
     {.files = "pom.xml", .contains = "spring-boot"},
     "java -jar target/*.jar --server.port=$PORT --spring.flyway.enabled=false "
     "--spring.datasource.url=jdbc:postgresql://$PGHOST:$PGPORT/$PGDATABASE "
     "--spring.datasource.username=$PGUSER"},
    {"api", {.files = "pom.xml"}, "java -jar target/*.jar"},
    {"worker", SCRIPT("worker"), "npm run worker"},
    {"worker", SCRIPT("start:worker"), "npm run start:worker"},
    {"worker", {.files = "{worker,consumer}.{js,mjs}"}, "node %s"},
    {"worker", {.files = "{worker,consumer}.py"}, PYTHON " %s"},
    {"worker", {"manage.py", NULL, "procrastinate"}, PYTHON " %s procrastinate worker"},
    {"worker", {"tasks.py", NULL, "procrastinate"}, PYTHON " -m procrastinate -a tasks.app worker"},
    {"worker", {.dependency = "graphile-worker"}, "npx graphile-worker"},
    {"relay", SCRIPT("relay"), "npm run relay"},
    {"relay", {.files = "relay.{js,mjs}"}, "node %s"},
    {"relay", {.files = "relay.py"}, PYTHON " %s"},
};

static void guess_build(struct guess *guess)
{
    const char *done = "";
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autofree char *file = project_shows(guess->project, builds[i].sign);
        if (!file || g_str_equal(builds[i].tool, done))
            continue;
        done = builds[i].tool;
        guess->build =
            guess->build
                ? guess_own(guess, g_strjoin(" && ", guess->build, builds[i].command, NULL))
                : builds[i].command;
    }
}

/* Takes `command`. A program's name says what it is for. */
static void add_program(struct guess *guess, const char *name, char *command)
{
    guess_own(guess, command);
    if (g_strv_contains((const char *[]){"release", "migrate", NULL}, name)) {
        guess->migrate = command;
    } else if (guess->services->len < SERVICES_MAX) {
        bool http = g_strv_contains((const char *[]){"web", "api", "server", "app", NULL}, name);
        struct guessed_service service = {guess_name(guess, name), command, http};
        g_ptr_array_add(guess->services, g_memdup2(&service, sizeof service));
    }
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
        add_program(guess, name,
                    g_strconcat(venv ? ". .venv/bin/activate && " : "", command, NULL));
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
        add_program(guess, parts[1], g_strconcat("bin/", quoted, NULL));
    }
}

static void read_usual_files(struct guess *guess)
{
    const char *done = "";
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *file = project_shows(guess->project, programs[i].sign);
        if (!file || g_str_equal(programs[i].name, done))
            continue;
        done = programs[i].name;
        add_program(guess, done, g_strdup_printf(programs[i].command, file));
    }
}

static void add_placeholder(struct guess *guess)
{
    add_program(guess, "api", g_strdup("./start-your-service"));
}

void guess_programs(struct guess *guess)
{
    static void (*const sources[])(struct guess * guess) = {read_procfile, read_go_commands,
                                                            read_usual_files, add_placeholder};
    guess_build(guess);
    for (size_t i = 0; i < G_N_ELEMENTS(sources) && guess->services->len == 0; i++)
        sources[i](guess);
}
