/* Sets up and takes down the one lane of `windows` and `replay`. */
#include "cli/solo.h"

bool solo_load(struct solo *solo, const char *file, GError **error)
{
    *solo = (struct solo){.suite = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free)};
    struct scenario *scenario = scenario_load(file, error);
    if (scenario)
        g_ptr_array_add(solo->suite, scenario);
    solo->scenario = scenario;
    return scenario != NULL;
}

bool solo_start(struct solo *solo, GError **error)
{
    solo->pool = pool_new(solo->suite, 1, error);
    return solo->pool && pool_open(solo->pool, solo->scenario, error);
}

struct trial_result *solo_clean_run(struct solo *solo, GError **error)
{
    g_autoptr(TrialResult) clean =
        pool_run(solo->pool, "", (struct manner){.with_logs = true}, error);
    if (clean && clean->findings->len > 0)
        return pool_run(solo->pool, "", MANNER_CAREFUL, error);
    return g_steal_pointer(&clean);
}

void solo_close(struct solo *solo, GError **error)
{
    if (solo->pool)
        pool_close(solo->pool, error && *error ? NULL : error);
    g_ptr_array_unref(solo->suite);
}
