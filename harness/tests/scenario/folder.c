/* The folder and the scenario of the running test. Criterion gives each test its own process. */
#include "folder.h"

#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <unistd.h>

static char *root;
static struct scenario *loaded;

void folder_enter(void)
{
    root = g_dir_make_tmp("crashwindow-test-XXXXXX", NULL);
    g_autofree char *folder = g_build_filename(root, FOLDER_NAME, NULL);
    cr_assert(g_mkdir_with_parents(folder, 0700) == 0 && chdir(folder) == 0);
}

static int remove_one(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

void folder_remove(void)
{
    scenario_free(loaded);
    nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    g_free(root);
}

void write_file(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    cr_assert_eq(g_mkdir_with_parents(folder, 0700), 0);
    cr_assert(g_file_set_contents(path, text, -1, NULL));
}

static void write_scenario(const char *yaml)
{
    write_file("s.yaml", yaml);
    fuzz_keep_seed("scenario", (struct cursor){yaml, strlen(yaml)});
}

const struct scenario *load(const char *yaml)
{
    write_scenario(yaml);
    g_autoptr(GError) error = NULL;
    scenario_free(loaded);
    loaded = scenario_load("s.yaml", &error);
    cr_assert_not_null(loaded, "%s", error ? error->message : "");
    return loaded;
}

void expect_refusal(const char *yaml, const char *part_of_message)
{
    write_scenario(yaml);
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = scenario_load("s.yaml", &error);
    const char *message = error ? error->message : "(it loaded)";
    cr_expect(!scenario && strstr(message, part_of_message), "wanted: %s\ngot: %s", part_of_message,
              message);
}

const struct entry *entry_at(const GPtrArray *entries, guint index)
{
    cr_assert_lt(index, entries->len);
    return entries->pdata[index];
}

void expect_pair(const GPtrArray *pairs, guint index, const char *name, const char *value)
{
    cr_assert_lt(index, pairs->len);
    const struct pair *pair = pairs->pdata[index];
    cr_expect_str_eq(pair->name, name);
    cr_expect_str_eq(pair->value, value);
}
