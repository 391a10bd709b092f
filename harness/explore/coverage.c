/* The clean run's windows, and what came of trying them. */
#include "explore/coverage.h"
#include "explore/offer.h"

struct place {
    char *name;
    char *family;
    bool tried, struck;
};

struct coverage {
    GPtrArray *places;    /* struct place, in the order of the clean run. */
    GHashTable *by_name;  /* The same. */
    GPtrArray *unreached; /* char */
};

static void place_free(void *data)
{
    struct place *place = data;
    g_free(place->name);
    g_free(place->family);
    g_free(place);
}

struct coverage *coverage_new(const GPtrArray *offers)
{
    struct coverage *coverage = g_new0(struct coverage, 1);
    coverage->places = g_ptr_array_new_with_free_func(place_free);
    coverage->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    coverage->unreached = g_ptr_array_new_with_free_func(g_free);
    EACH (const struct offer, offer, offers) {
        g_autofree char *name = window_text(&offer->fault.window);
        if (g_hash_table_contains(coverage->by_name, name))
            continue;
        struct place *place = g_new0(struct place, 1);
        place->name = g_steal_pointer(&name);
        place->family = step_family(&offer->fault.window);
        g_ptr_array_add(coverage->places, place);
        g_hash_table_insert(coverage->by_name, place->name, place);
    }
    return coverage;
}

void coverage_free(struct coverage *coverage)
{
    g_hash_table_unref(coverage->by_name);
    g_ptr_array_unref(coverage->places);
    g_ptr_array_unref(coverage->unreached);
    g_free(coverage);
}

void coverage_record(struct coverage *coverage, const struct schedule *schedule, bool reached)
{
    if (!reached)
        g_ptr_array_add(coverage->unreached, schedule_text(schedule));
    if (schedule->faults->len != 1)
        return;
    const struct fault *fault = schedule->faults->pdata[0];
    g_autofree char *name = window_text(&fault->window);
    struct place *place = g_hash_table_lookup(coverage->by_name, name);
    g_assert(place);
    place->tried = true;
    place->struck |= reached;
}

void coverage_report(const struct coverage *coverage, struct scenario_result *result)
{
    if (coverage->places->len == 0)
        lines_add(result->reasons, "the clean run has no window for the chosen faults, "
                                   "so no fault was tried");
    g_autoptr(GHashTable) faulted = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const struct place, place, coverage->places) {
        if (place->tried)
            g_ptr_array_add(result->windows, g_strdup(place->name));
        if (place->struck)
            g_hash_table_add(faulted, place->family);
    }
    EACH (const struct place, place, coverage->places) {
        if (place->tried && !g_hash_table_contains(faulted, place->family))
            lines_add(result->reasons,
                      "the step \"%s\" could not be faulted: it came in the clean run, "
                      "but not in the trials that waited for it",
                      place->family);
    }
    EACH (const char, schedule, coverage->unreached)
        g_ptr_array_add(result->unreached, g_strdup(schedule));
}
