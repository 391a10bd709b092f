/* Schedules and sets of faults, to and from text. */
#include "model/schedule.h"

#include "model/words.h"

#include <string.h>

const char *const fault_kind_names[FAULT_KIND_COUNT] = {
    "kill", "term", "cut", "error", "stall", "freeze", "duplicate", "reorder", "outage",
};
const char *const variant_names[VARIANT_COUNT] = {"", "abandon", "dead", "away", "twin", "all"};

static const fault_set variant_faults[VARIANT_COUNT] = {
    [VARIANT_NONE] = ~0U,
    [VARIANT_ABANDON] = ~0U,
    [VARIANT_DEAD] = FAULT_BIT(FAULT_KILL),
    [VARIANT_AWAY] = FAULT_BIT(FAULT_CUT),
    [VARIANT_TWIN] = FAULT_BIT(FAULT_DUPLICATE),
    [VARIANT_ALL] = FAULT_BIT(FAULT_DUPLICATE),
};

static void fault_free(void *pointer)
{
    struct fault *fault = pointer;
    window_clear(&fault->window);
    g_free(fault);
}

struct schedule *schedule_new(void)
{
    struct schedule *schedule = g_new0(struct schedule, 1);
    schedule->faults = g_ptr_array_new_with_free_func(fault_free);
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    if (!schedule)
        return;
    g_ptr_array_unref(schedule->faults);
    g_free(schedule);
}

void schedule_append(struct schedule *schedule, const struct fault *fault)
{
    struct fault *copy = g_memdup2(fault, sizeof *fault);
    copy->window.service = g_strdup(fault->window.service);
    copy->window.label = g_strdup(fault->window.label);
    g_ptr_array_add(schedule->faults, copy);
}

static bool parse_variant(const char *text, struct fault *fault, GError **error)
{
    const char *valid[VARIANT_COUNT];
    size_t count = 0;
    for (int variant = 0; variant < VARIANT_COUNT; variant++)
        if (variant_faults[variant] & FAULT_BIT(fault->kind))
            valid[count++] = variant_names[variant];
    g_autofree char *noun = g_strdup_printf("%s variant", fault_kind_names[fault->kind]);
    if (words_choose(valid, count, text, noun, error) < 0)
        return false;
    fault->variant = words_index(variant_names, VARIANT_COUNT, text);
    return true;
}

static bool parse_fault(const char *text, struct fault *fault, GError **error)
{
    const char *at = strchr(text, '@');
    if (!at || at == text)
        return FAIL(error, "expected fault@window, such as kill@relay:after-publish:plans:1");
    g_autofree char *head = g_strndup(text, at - text);
    g_auto(GStrv) parts = g_strsplit(head, ".", 2);
    int kind = words_choose(fault_kind_names, FAULT_KIND_COUNT, parts[0], "fault", error);
    if (kind < 0)
        return false;
    fault->kind = kind;
    return (!parts[1] || parse_variant(parts[1], fault, error)) &&
           window_parse(at + 1, &fault->window, error);
}

struct schedule *schedule_parse(const char *text, GError **error)
{
    struct schedule *schedule = schedule_new();
    g_auto(GStrv) parts = g_strsplit(text, ",", 0);
    for (char **part = parts; *part; part++) {
        struct fault fault = {0};
        if (!parse_fault(*part, &fault, error)) {
            g_prefix_error(error, "in the schedule, \"%s\": ", *part);
            schedule_free(schedule);
            return NULL;
        }
        g_ptr_array_add(schedule->faults, g_memdup2(&fault, sizeof fault));
    }
    return schedule;
}

char *fault_text(const struct fault *fault)
{
    g_autofree char *window = window_text(&fault->window);
    return g_strconcat(fault_kind_names[fault->kind], fault->variant ? "." : "",
                       variant_names[fault->variant], "@", window, NULL);
}

char *schedule_text(const struct schedule *schedule)
{
    GString *text = g_string_new(NULL);
    EACH (struct fault, fault, schedule->faults) {
        g_autofree char *part = fault_text(fault);
        g_string_append_printf(text, "%s%s", fault_index ? "," : "", part);
    }
    return g_string_free(text, false);
}

const char *schedule_name(const char *text)
{
    return *text ? text : "the clean run";
}

bool fault_set_parse(const char *text, fault_set *set, GError **error)
{
    fault_set parsed = 0;
    g_auto(GStrv) parts = g_strsplit(*text ? text : " ", ",", 0);
    for (char **part = parts; *part; part++) {
        int kind =
            words_choose(fault_kind_names, FAULT_KIND_COUNT, g_strstrip(*part), "fault", error);
        if (kind < 0)
            return false;
        parsed |= FAULT_BIT(kind);
    }
    *set = parsed;
    return true;
}

char *fault_set_text(fault_set set)
{
    GString *text = g_string_new(NULL);
    for (int kind = 0; kind < FAULT_KIND_COUNT; kind++)
        if (set & FAULT_BIT(kind))
            g_string_append_printf(text, "%s%s", text->len ? "," : "", fault_kind_names[kind]);
    return g_string_free(text, false);
}
