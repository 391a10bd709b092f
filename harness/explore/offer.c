/* Lists the faults that a history has room for, and orders them. */
#include "explore/offer.h"
#include "explore/equivalence.h"

/* Recovery may need a step more often than the clean run did. Far more often, it is a loop. */
enum { SPARE_OCCURRENCES = 2 };

struct family {
    unsigned when_clean, total, seen;
};

char *step_family(const struct window *window)
{
    return g_strdup_printf("%s %s %s", window->service, step_kind_names[window->step],
                           window->label);
}

static struct family *family_of(GHashTable *families, const struct history_event *step)
{
    struct window window = event_window(step, SIDE_BEFORE);
    g_autofree char *name = step_family(&window);
    struct family *family = g_hash_table_lookup(families, name);
    if (!family) {
        family = g_new0(struct family, 1);
        g_hash_table_insert(families, g_steal_pointer(&name), family);
    }
    return family;
}

static GHashTable *count_families(const struct history *history, guint start,
                                  const struct history *clean)
{
    GHashTable *families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    EACH (const struct history_event, event, history->events) {
        if (event_index >= start && event->kind == EVENT_STEP)
            family_of(families, event)->total++;
    }
    if (clean) {
        EACH (const struct history_event, event, clean->events) {
            if (event->kind == EVENT_STEP)
                family_of(families, event)->when_clean++;
        }
    }
    return families;
}

/* The last round of a loop is the one that got through, so it stays. */
static bool is_mere_repeat(const struct family *family)
{
    return family->seen > family->when_clean + SPARE_OCCURRENCES && family->seen < family->total;
}

static bool is_server_or_sink(const struct scenario *scenario, const char *peer)
{
    return peer && !g_str_equal(peer, "client") && !scenario_service(scenario, peer);
}

/* The variant that is tried beside the plain fault, if any. */
static enum variant variant_at(const struct scenario *scenario, const struct history_event *step,
                               enum fault_kind kind)
{
    const struct service_spec *service = scenario_service(scenario, step->actor);
    switch (kind) {
    case FAULT_KILL:
        return service && service->replicas > 1 ? VARIANT_DEAD : VARIANT_NONE;
    case FAULT_CUT:
        return is_server_or_sink(scenario, step->peer) ? VARIANT_AWAY : VARIANT_NONE;
    case FAULT_DUPLICATE:
        return VARIANT_TWIN;
    default:
        return VARIANT_NONE;
    }
}

static void offer_window(GPtrArray *offers, const struct scenario *scenario,
                         const struct history_event *step, enum side side, fault_set faults,
                         unsigned occurrence)
{
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        if (!(faults & FAULT_BIT(kind)))
            continue;
        struct offer offer = {.fault = {.kind = kind, .window = event_window(step, side)},
                              .occurrence = occurrence};
        g_ptr_array_add(offers, g_memdup2(&offer, sizeof offer));
        offer.fault.variant = variant_at(scenario, step, kind);
        if (offer.fault.variant != VARIANT_NONE)
            g_ptr_array_add(offers, g_memdup2(&offer, sizeof offer));
    }
}

static guint after_last_fault(const struct history *history)
{
    guint start = 0;
    EACH (const struct history_event, event, history->events) {
        if (event->kind == EVENT_FAULT)
            start = event_index + 1;
    }
    return start;
}

/* Messages without windows of their own still come again, all in one trial. */
static void offer_all_again(GPtrArray *offers)
{
    EACH (const struct offer, first, offers)
        if (first->fault.kind == FAULT_DUPLICATE) {
            struct offer *all = g_memdup2(first, sizeof *first);
            all->fault.variant = VARIANT_ALL;
            g_ptr_array_add(offers, all);
            return;
        }
}

GPtrArray *offers_list(const struct history *history, const struct offer_rules *rules,
                       struct omissions *omissions)
{
    GPtrArray *offers = g_ptr_array_new_with_free_func(g_free);
    guint start = after_last_fault(history);
    g_autoptr(GHashTable) families = count_families(history, start, rules->clean);
    const struct history_event *previous =
        NULL; /* The event just before, if its windows were offered. */
    for (guint i = start; i < history->events->len; i++) {
        const struct history_event *step = history->events->pdata[i];
        const struct history_event *neighbour = g_steal_pointer(&previous);
        if (step->kind != EVENT_STEP)
            continue;
        struct family *family = family_of(families, step);
        unsigned occurrence = family->seen++;
        if (rules->clean && is_mere_repeat(family)) {
            omissions->repeats++;
            continue;
        }
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            fault_set faults = step->faults[side] & rules->faults;
            fault_set pruned = rules->prune ? faults & equivalent_faults(neighbour, step, side) : 0;
            omissions->pruned += (unsigned)__builtin_popcount(pruned);
            offer_window(offers, rules->scenario, step, side, faults & ~pruned, occurrence);
        }
        previous = step;
    }
    if (rules->scenario->sampled && !rules->clean)
        offer_all_again(offers);
    return offers;
}

static bool is_plain_kill(const struct offer *offer)
{
    return offer->fault.kind == FAULT_KILL && offer->fault.variant == VARIANT_NONE;
}

static int compare_occurrences(const void *left, const void *right)
{
    const struct offer *a = *(struct offer *const *)left;
    const struct offer *b = *(struct offer *const *)right;
    return (int)a->occurrence - (int)b->occurrence;
}

static int compare_promise(const void *left, const void *right)
{
    const struct offer *a = *(struct offer *const *)left;
    const struct offer *b = *(struct offer *const *)right;
    if (a->occurrence != b->occurrence)
        return compare_occurrences(left, right);
    if (is_plain_kill(a) != is_plain_kill(b))
        return is_plain_kill(b) - is_plain_kill(a);
    return (int)a->turn - (int)b->turn;
}

/* GLib's sort is stable, so ties keep the order of the history. */
void offers_sort(GPtrArray *offers)
{
    g_ptr_array_sort(offers, compare_occurrences);
    struct turns {
        unsigned occurrence;
        unsigned taken[FAULT_KIND_COUNT][VARIANT_COUNT];
    } turns = {0};
    EACH (struct offer, offer, offers) {
        if (offer->occurrence != turns.occurrence)
            turns = (struct turns){.occurrence = offer->occurrence};
        offer->turn = turns.taken[offer->fault.kind][offer->fault.variant]++;
    }
    g_ptr_array_sort(offers, compare_promise);
}
