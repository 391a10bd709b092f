/* The `delivery` check: what was expected against what was tried and what took effect. */
#include "check/items.h"
#include "check/rows.h"

static bool has_right_shape(const struct check_spec *check, const char *query, const json_t *rows,
                            bool clean_run, GError **error)
{
    bool ordered = check->delivery.ordered;
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        size_t columns = json_array_size(row);
        if (columns != (ordered ? 2 : 1))
            return FAIL(error, "check \"%s\": `%s` returned %zu column%s; expected %s", check->name,
                        query, columns, plural(columns),
                        ordered ? "two, the id and its aggregate" : "one, the id");
        if (clean_run && !row_value(row, 0))
            return FAIL(error,
                        "check \"%s\": `%s` returned a NULL id in the clean run; "
                        "expected an id in every row",
                        check->name, query);
    }
    return true;
}

static bool is_phantom(const struct item *item)
{
    return !item->expected && item->effects > 0;
}

static void add_counts(const char *check, const GPtrArray *items, bool duplicates_only,
                       struct trial_result *result)
{
    struct counts *counts = g_new0(struct counts, 1);
    counts->check = g_strdup(check);
    EACH (const struct item, item, items) {
        counts->expected += item->expected;
        counts->attempts += (int64_t)item->attempts;
        counts->effects += (int64_t)item->effects;
        counts->duplicate_attempts += (int64_t)MAX(item->attempts, 1) - 1;
        counts->duplicate_effects += (int64_t)MAX(item->effects, 1) - 1;
        counts->lost += item->absence == ABSENCE_LOST;
        counts->phantom += !duplicates_only && is_phantom(item);
    }
    g_ptr_array_add(result->counts, counts);
}

/* Each of these says what is wrong with an item, or gives NULL if its rule holds. */

static char *say_lost(const struct item *item, const char *)
{
    return item->absence == ABSENCE_LOST ? g_strdup("was lost") : NULL;
}

static char *say_phantom(const struct item *item, const char *)
{
    return is_phantom(item) ? g_strdup("took effect but was never expected") : NULL;
}

static char *say_duplicate(const struct item *item, const char *)
{
    if (item->effects > 2)
        return g_strdup_printf("took effect %zu times", item->effects);
    return item->effects == 2 ? g_strdup("took effect twice") : NULL;
}

static char *say_overtaken(const struct item *item, const char *)
{
    if (!item->overtaken_by)
        return NULL;
    g_autofree char *other = value_text(row_value(item->overtaken_by->row, 0));
    return g_strdup_printf("took effect after %s, which should have followed it", other);
}

static char *say_stuck(const struct item *item, const char *horizon)
{
    return item->absence == ABSENCE_STUCK ? g_strdup_printf("is still owed after %s", horizon)
                                          : NULL;
}

static char *say_parked(const struct item *item, const char *)
{
    return item->absence == ABSENCE_PARKED ? g_strdup("was parked and never took effect") : NULL;
}

enum { NO_PROMISE = -1 };

static const struct rule {
    enum violation_kind kind;
    int waived_by; /* The promise that allows it. */
    char *(*say)(const struct item *item, const char *horizon);
} rules[] = {
    {VIOLATION_LOST, PROMISE_AT_MOST_ONCE, say_lost},
    {VIOLATION_PHANTOM, NO_PROMISE, say_phantom},
    {VIOLATION_DUPLICATE_EFFECT, PROMISE_AT_LEAST_ONCE, say_duplicate},
    {VIOLATION_OUT_OF_ORDER, NO_PROMISE, say_overtaken},
    {VIOLATION_STUCK, PROMISE_AT_MOST_ONCE, say_stuck},
    {VIOLATION_PARKED, PROMISE_AT_MOST_ONCE, say_parked},
};

static char *item_sentence(const struct item *item, const char *wrong)
{
    g_autofree char *id = value_text(row_value(item->row, 0));
    g_autofree char *aggregate = value_text(row_value(item->row, 1));
    bool ordered = json_array_size(item->row) > 1;
    return g_strdup_printf("%s%s%s %s (%zu attempt%s, %zu effect%s)", id, ordered ? " of " : "",
                           ordered ? aggregate : "", wrong, item->attempts, plural(item->attempts),
                           item->effects, plural(item->effects));
}

static void apply_rule(const struct rule *rule, const char *check, const GPtrArray *items,
                       const char *horizon, struct trial_result *result)
{
    struct finding *finding = NULL;
    size_t others = 0;
    EACH (const struct item, item, items) {
        g_autofree char *wrong = rule->say(item, horizon);
        if (!wrong)
            continue;
        g_autofree char *sentence = item_sentence(item, wrong);
        if (finding)
            others++;
        else
            finding =
                finding_add(result, check, rule->kind, row_value(item->row, 0), "%s", sentence);
        finding_witness(finding, "%s", sentence);
    }
    if (others > 0) {
        g_autofree char *first = finding->message;
        finding->message = g_strdup_printf("%s, and %zu more like it", first, others);
    }
}

bool check_delivery(const struct check_spec *check, const struct delivery_rows *rows,
                    const struct leftovers *leftovers, struct trial_result *result, GError **error)
{
    if (!has_right_shape(check, "expected", rows->expected, rows->clean_run, error) ||
        !has_right_shape(check, "effects", rows->effects, rows->clean_run, error) ||
        !has_right_shape(check, "attempts", rows->attempts, rows->clean_run, error))
        return false;
    if (rows->clean_run && json_array_size(rows->expected) == 0)
        lines_add(result->reasons, "check \"%s\" proves nothing: `expected` returned no rows",
                  check->name);
    else if (rows->clean_run && check->delivery.promise == PROMISE_AT_MOST_ONCE &&
             json_array_size(rows->effects) == 0)
        lines_add(result->reasons, "check \"%s\" proves nothing: `effects` returned no rows",
                  check->name);

    g_autoptr(GPtrArray) items = items_collect(rows);
    if (!rows->duplicates_only)
        items_explain_absences(items, leftovers);
    if (check->delivery.ordered)
        items_find_overtaken(items);
    add_counts(check->name, items, rows->duplicates_only, result);

    g_autofree char *horizon = duration_text(leftovers->horizon_us);
    for (const struct rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++) {
        bool judged = !rows->duplicates_only || rule->kind == VIOLATION_DUPLICATE_EFFECT;
        if (judged && rule->waived_by != (int)check->delivery.promise)
            apply_rule(rule, check->name, items, horizon, result);
    }
    return true;
}
