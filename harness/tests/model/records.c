/* The description of results leaves nothing out. */
#include "model/record_text.h"
#include "model/result_json.h"

#include <criterion/criterion.h>
#include <string.h>

/* Only the compiler knows padding from a forgotten member. */
#define STRUCTS(X)                                                                                 \
    X(run_result);                                                                                 \
    X(scenario_result);                                                                            \
    X(share);                                                                                      \
    X(violation);                                                                                  \
    X(trial_summary);                                                                              \
    X(trial_result);                                                                               \
    X(history);                                                                                    \
    X(history_event);                                                                              \
    X(finding);                                                                                    \
    X(counts);                                                                                     \
    X(reading);                                                                                    \
    X(case_result);                                                                                \
    X(log);

#if __has_builtin(__builtin_clear_padding)
#define CLEAR_PADDING(type)                                                                        \
    if (g_str_equal(name, #type)) {                                                                \
        __builtin_clear_padding((struct type *)bytes);                                             \
        return true;                                                                               \
    }
#else
#define CLEAR_PADDING(type)                                                                        \
    if (g_str_equal(name, #type))                                                                  \
        cr_skip_test("this needs GCC, for %p", bytes);
#endif

static bool clear_padding(const char *name, void *bytes)
{
    STRUCTS(CLEAR_PADDING)
    return false;
}

static const struct record run_record = {"run_result", run_result_fields, sizeof(struct run_result),
                                         NULL};

static void expect_described(const struct record *record)
{
    g_autofree char *bytes = memset(g_malloc(record->size), 1, record->size);
    cr_assert(clear_padding(record->name, bytes), "add struct %s to STRUCTS", record->name);
    EACH_FIELD (field, record->fields) {
        memset(bytes + field->offset, 0, field_size(field));
        if (field->record)
            expect_described(field->record);
    }
    for (size_t i = 0; i < record->size; i++)
        cr_assert_eq(bytes[i], 0,
                     "the member at byte %zu of struct %s has no field, so report.json loses it", i,
                     record->name);
}

Test(records, every_member_has_a_field)
{
    expect_described(&run_record);
}

static void expect_rules(const struct field *fields)
{
    EACH_FIELD (field, fields) {
        cr_expect(field->merge || field->derive, "%s has no rule for merging", field->name);
        if (field->record && field->merge != MERGE_OWN && field->merge != MERGE_FIRST)
            expect_rules(field->record->fields + (field->merge == MERGE_UNION));
    }
}

Test(records, every_field_that_shards_add_up_has_a_rule)
{
    expect_rules(run_result_fields);
    expect_rules(scenario_result_fields);
}

static void fill(const struct field *fields, void *owner);

/* No two numbers or texts are equal, and none is the default. */
static void fill_member(const struct field *field, void *member)
{
    static unsigned serial;
    void **pointer = member;
    serial++;
    if (field->type == FIELD_TEXT || field->type == FIELD_OPTIONAL)
        *pointer = g_strdup_printf("text \"%u\"\n", serial);
    else if (field->type == FIELD_INT64)
        *(int64_t *)member = G_MAXUINT + (int64_t)serial;
    else if (field->type == FIELD_UNSIGNED)
        *(unsigned *)member = serial;
    else if (field->type == FIELD_DOUBLE)
        *(double *)member = serial + 0.5;
    else if (field->type == FIELD_BOOL)
        *(bool *)member = true;
    else if (field->type == FIELD_ENUM || field->type == FIELD_FAULTS)
        *(unsigned *)member = 1;
    else if (field->type == FIELD_JSON)
        *pointer = json_integer(serial);
    else if (field->type == FIELD_LINES)
        g_ptr_array_add(*pointer, g_strdup_printf("line %u", serial));
    else if (field->type == FIELD_RECORD)
        fill(field->record->fields,
             *pointer ? *pointer : (*pointer = record_create(field->record)));
    for (int i = 0; field->type == FIELD_LIST && i < 2; i++) {
        void *item = record_create(field->record);
        g_ptr_array_add(*pointer, item);
        fill(field->record->fields, item);
    }
}

static void fill(const struct field *fields, void *owner)
{
    EACH_FIELD (field, fields)
        fill_member(field, (char *)owner + field->offset);
}

Test(records, every_field_survives_text_and_the_text_is_what_jansson_writes)
{
    g_autoptr(RunResult) run = run_result_new();
    g_autoptr(RunResult) copy = run_result_new();
    fill(run_result_fields, run);
    g_autofree char *text = record_to_text(run_result_fields, run);
    g_autoptr(GError) error = NULL;
    cr_assert(record_from_text(run_result_fields, text, copy, &error), "%s", error->message);

    g_autoptr(json_t) parsed = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    g_autoptr(json_t) before = record_to_json(run_result_fields, run);
    g_autoptr(json_t) after = record_to_json(run_result_fields, copy);
    cr_expect(json_equal(parsed, before) && json_equal(before, after), "%s", text);
}
