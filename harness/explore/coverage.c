/* The clean run's windows, and what came of trying them. */
#include "explore/coverage.h"
#include "explore/offer.h"

#include <string.h>

struct place {
    char *name;
    char *family;
    bool tried, struck;
};

static void place_free(void *data)
{
    struct place *place = data;
    g_free(place->name);
    g_free(place->family);
    g_free(place);
}

/* Of a schedule of one fault. For any other this gives no window's name. */
static const char *window_in(const char *schedule)
{
    return *schedule ? strchr(schedule, '@') + 1 : "";
}

/* In the order of the clean run. */
static GPtrArray *list_places(const GPtrArray *offered, GHashTable *by_name)
{
    GPtrArray *places = g_ptr_array_new_with_free_func(place_free);
    EACH (const char, text, offered) {
        if (g_hash_table_contains(by_name, window_in(text)))
            continue;
        g_autoptr(Schedule) schedule = schedule_parse(text, NULL);
        const struct fault *fault = schedule->faults->pdata[0];
        struct place *place = g_new0(struct place, 1);
        place->name = g_strdup(window_in(text));
        place->family = step_family(&fault->window);
        g_ptr_array_add(places, place);
        g_hash_table_insert(by_name, place->name, place);
    }
    return places;
}

static void record(struct scenario_result *result, GHashTable *by_name, const char *schedule,
                   bool reached)
{
    if (!reached)
        g_ptr_array_add(result->unreached, g_strdup(schedule));
    struct place *place = g_hash_table_lookup(by_name, window_in(schedule));
    if (place) {
        place->tried = true;
        place->struck |= reached;
    }
}

static void record_trials(struct scenario_result *result, GHashTable *by_name)
{
    g_autoptr(GHashTable) last_tries = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (struct trial_summary, trial, result->trials)
        g_hash_table_insert(last_tries, trial->schedule, trial);
    EACH (const struct trial_summary, trial, result->trials) {
        if (g_hash_table_lookup(last_tries, trial->schedule) == trial)
            record(result, by_name, trial->schedule, trial->reached);
    }
    if (result->share->partial || result->depth_completed == 0)
        return;
    /* A race gave one shard's clean run a window that the shard which owns it never saw. */
    EACH (char, schedule, result->share->offered) {
        if (g_hash_table_add(last_tries, schedule))
            record(result, by_name, schedule, false);
    }
}

void coverage_report(struct scenario_result *result)
{
    if (result->share->offered->len == 0)
        lines_add(result->reasons, "the clean run has no window for the chosen faults, "
                                   "so no fault was tried");
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) places = list_places(result->share->offered, by_name);
    record_trials(result, by_name);

    g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const struct place, place, places) {
        if (place->tried)
            g_ptr_array_add(result->windows, g_strdup(place->name));
        if (place->struck)
            g_hash_table_add(settled, place->family);
    }
    EACH (const struct place, place, places) {
        if (place->tried && !result->share->partial && g_hash_table_add(settled, place->family))
            lines_add(result->reasons,
                      "the step \"%s\" could not be faulted: it came in the clean run, "
                      "but not in the trials that waited for it",
                      place->family);
    }
}
