/* Compares a trial's snapshot with the clean run's, and says what the history suggests as the
 * cause.
 */
#include "check/outcome/outcome.h"

#include "check/outcome/bookkeeping.h"
#include "check/outcome/repeats.h"
#include "check/outcome/times.h"
#include "check/outcome/wording.h"
#include "check/rows.h"

struct change {
    const char *table;
    struct difference difference;
    enum violation_kind kind;
};

static void change_free(void *data)
{
    difference_clear(&((struct change *)data)->difference);
    g_free(data);
}

/* A changed row does not say whether it was written too often or too seldom. The commits do. */
static enum violation_kind kind_by_writes(const struct outcomes *outcomes, const char *table)
{
    g_autoptr(json_t) writes = history_writes(outcomes->history, 0, G_MAXUINT);
    bool known = json_object_get(outcomes->clean_writes, table);
    enum violation_kind kind = VIOLATION_INVARIANT;
    const char *name;
    json_t *count;
    json_object_foreach (outcomes->clean_writes, name, count) {
        json_int_t surplus =
            json_integer_value(json_object_get(writes, name)) - json_integer_value(count);
        if (surplus == 0 || (known && !g_str_equal(name, table)))
            continue;
        if (surplus < 0)
            return VIOLATION_LOST;
        kind = VIOLATION_DUPLICATE_EFFECT;
    }
    return kind;
}

static enum violation_kind kind_of(const struct outcomes *outcomes, const struct change *change,
                                   const struct fault *fault)
{
    size_t extra = json_array_size(change->difference.extra);
    size_t missing = json_array_size(change->difference.missing);
    if (fault && fault->kind == FAULT_REORDER)
        return VIOLATION_OUT_OF_ORDER;
    if (extra < missing)
        return VIOLATION_LOST;
    if (extra == missing)
        return kind_by_writes(outcomes, change->table);
    /* A row of a table that the clean run left empty may be work that is still to be finished. */
    return json_array_size(json_object_get(outcomes->clean, change->table)) > 0
               ? VIOLATION_DUPLICATE_EFFECT
               : VIOLATION_PHANTOM;
}

/* Whether the last thing that arrived before the fault was a call, and not a commit. */
static bool struck_between_call_and_commit(const struct history *history)
{
    bool called = false, struck_so = false;
    EACH (const struct history_event, event, history->events) {
        if (event->kind == EVENT_FAULT)
            struck_so = called;
        else if (event->kind == EVENT_STEP && event->outcome == OUTCOME_ARRIVED &&
                 (event->step == STEP_CALL || event->step == STEP_COMMIT))
            called = event->step == STEP_CALL;
    }
    return struck_so;
}

static const char *cause_of(const struct outcomes *outcomes, const struct change *change,
                            const struct fault *fault)
{
    if (change->kind == VIOLATION_OUT_OF_ORDER)
        return "an older message came after a newer one, and had the last word";
    bool published = g_str_has_prefix(change->table, PUBLISHES_TO);
    if (published && change->kind == VIOLATION_LOST)
        return "a publish was never made, as when it follows the commit and a redelivery skips it";
    if (published && change->kind == VIOLATION_DUPLICATE_EFFECT)
        return "a message was published again with a new id or none, so its receivers cannot tell "
               "that it is a repeat";
    if (change->kind == VIOLATION_LOST)
        return "a message lost its effect, as when it is marked as handled before that is done";
    if (change->kind != VIOLATION_DUPLICATE_EFFECT || !fault)
        return "the fault changed the outcome";
    if (fault->variant == VARIANT_TWIN || fault->kind == FAULT_STALL || fault->kind == FAULT_FREEZE)
        return "two deliveries side by side both took effect, as when each checks before the "
               "other has committed";
    if (fault->kind != FAULT_DUPLICATE && g_str_has_prefix(change->table, CALLS_TO) &&
        struck_between_call_and_commit(outcomes->history))
        return "a call was made before the commit that records it, so the next try made it again";
    return "a message that came again took effect again, since nothing marked it as handled";
}

static bool is_compared(const struct outcomes *outcomes, const char *table)
{
    if (json_is_null(json_object_get(outcomes->rules, table)) ||
        json_is_null(json_object_get(outcomes->found, table)))
        return false;
    return json_object_get(outcomes->clean, table) || !g_str_has_prefix(table, PUBLISHES_TO) ||
           !is_named_like_a_side_channel(bare_name(table));
}

static struct difference difference_in(const struct outcomes *outcomes, const char *table)
{
    const json_t *masks = json_object_get(outcomes->rules, table);
    g_autoptr(json_t) clean = without_repeats(json_object_get(outcomes->clean, table), masks);
    g_autoptr(json_t) rows = without_repeats(json_object_get(outcomes->found, table), masks);
    struct difference difference = difference_between(rows, clean, masks);
    const GPtrArray *events = outcomes->history->events;
    const struct history_event *last = events->len ? events->pdata[events->len - 1] : NULL;
    if (difference_is_empty(&difference))
        times_add_drift(&difference, rows, clean, masks, last ? last->at_us + last->jump_us : 0);
    return difference;
}

static GPtrArray *changes_in(const struct outcomes *outcomes, const struct fault *fault)
{
    GPtrArray *changes = g_ptr_array_new_with_free_func(change_free);
    json_t *sides[] = {outcomes->clean, outcomes->found}, *rows;
    const char *table;
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++)
        json_object_foreach (sides[side], table, rows) {
            if (!is_compared(outcomes, table) ||
                (side > 0 && json_object_get(outcomes->clean, table)))
                continue;
            struct change change = {.table = table, .difference = difference_in(outcomes, table)};
            if (!difference_is_empty(&change.difference)) {
                change.kind = kind_of(outcomes, &change, fault);
                g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
            } else {
                difference_clear(&change.difference);
            }
        }
    return changes;
}

static int clarity(const struct change *change)
{
    if (change->kind == VIOLATION_INVARIANT || change->kind == VIOLATION_PHANTOM)
        return 0;
    const struct difference *rows = &change->difference;
    return (json_array_size(rows->extra) == json_array_size(rows->missing) ? 1 : 2) +
           (change->kind == VIOLATION_DUPLICATE_EFFECT ? 2 : 0);
}

/* One finding tells of all tables. It leads with one that shows what went wrong. */
void check_outcome(const struct check_spec *check, const struct outcomes *outcomes,
                   struct trial_result *result)
{
    const GPtrArray *faults = outcomes->schedule->faults;
    const struct fault *fault = faults->len ? faults->pdata[faults->len - 1] : NULL;
    g_autoptr(GPtrArray) changes = changes_in(outcomes, fault);
    const struct change *lead = NULL;
    EACH (const struct change, change, changes)
        if (!lead || clarity(change) > clarity(lead))
            lead = change;
    if (!lead)
        return;
    g_autofree char *sentence = difference_sentence(lead->table, &lead->difference);
    struct finding *finding = finding_add(result, check->name, lead->kind, NULL, "%s: %s",
                                          cause_of(outcomes, lead, fault), sentence);
    difference_witness(finding, lead->table, &lead->difference);
    EACH (const struct change, change, changes)
        if (change != lead)
            difference_witness(finding, change->table, &change->difference);
}
